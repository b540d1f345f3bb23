pub struct Job {
    pub retries: u8,
}
