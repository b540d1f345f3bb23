pub struct Job {
    pub attempts: u8,
}
