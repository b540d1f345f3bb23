//! Random choices, made so that a case can be generated again with some of its parts left out.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;

/// The seed of a part's own dice, which also identifies the part.
pub type PartId = u64;

pub struct Dice {
    rng: Rng,
    omitted: Rc<[PartId]>,
    taken: Rc<RefCell<Vec<PartId>>>,
}

impl Dice {
    pub fn new(seed: u64, omitted: &[PartId]) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            omitted: omitted.into(),
            taken: Rc::default(),
        }
    }

    /// Decides on something that a case can do without, and that shrinking will try to remove.
    ///
    /// The part gets dice of its own, so that leaving it out changes no other choice.
    pub fn part(&mut self, percent: u32) -> Option<Self> {
        let id = self.rng.u64(..);
        if !self.chance(percent) || self.omitted.contains(&id) {
            return None;
        }
        self.taken.borrow_mut().push(id);
        Some(self.seeded(id))
    }

    /// Up to `most` parts.
    pub fn parts(&mut self, most: usize, percent: u32) -> Vec<Self> {
        (0..most).filter_map(|_| self.part(percent)).collect()
    }

    /// Dice for a step whose number of choices depends on which parts there are.
    pub fn fork(&mut self) -> Self {
        let seed = self.rng.u64(..);
        self.seeded(seed)
    }

    /// The parts so far, each before those inside it.
    pub fn taken(&self) -> Vec<PartId> {
        self.taken.borrow().clone()
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.rng.usize(..limit)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Picks each choice as often as the number beside it says.
    pub fn weighted<T: Copy>(&mut self, choices: &[(usize, T)]) -> T {
        let repeated: Vec<T> = choices
            .iter()
            .flat_map(|&(weight, choice)| std::iter::repeat_n(choice, weight))
            .collect();
        self.pick(&repeated)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.rng.shuffle(items);
    }

    fn seeded(&self, seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            omitted: Rc::clone(&self.omitted),
            taken: Rc::clone(&self.taken),
        }
    }
}
