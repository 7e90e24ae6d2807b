//! The sizes past which input is refused at once.

pub const PIECES: usize = 10_000;
pub const DICE_IN_A_ROLL: u32 = 1_000;
pub const AMOUNT: u32 = 1_000_000;
pub const ID_CHARACTERS: usize = 64;
pub const NAME_CHARACTERS: usize = 200;
pub const LINE_CHARACTERS: usize = 10_000;
pub const SCRIPT_LINES: usize = 1_000_000;
pub const SCRIPT_BYTES: usize = 200_000_000;
pub const FILE_BYTES: u64 = 50_000_000;
pub const SAVE_BYTES: u64 = 1_000_000_000;
/// How far back `amend` reaches: it saves every later step again.
pub const AMENDED_STEPS: usize = 5_000;
pub const NESTING: usize = 32;
/// Rounds of one repeating procedure: a fight that nobody can lose must still end.
pub const ROUNDS: usize = 1_000;
pub const FORMULA_CHARACTERS: usize = 2_000;
/// Steps of a rules file that one line may run.
pub const STEPS_IN_A_LINE: u32 = 100_000;
/// Faults listed: enough to mend at one sitting. A file with more is probably of another kind.
pub const FAULTS: usize = 100;
/// Units of work that `odds` may spend on sampling, after half as many on an exact answer.
pub const ODDS_WORK: u64 = 400_000_000;
/// Units of work that `simulate` may spend: enough for a million runs of an ordinary shot.
pub const SIMULATION_WORK: u64 = 4_000_000_000;
pub const TABLE_INCHES: std::ops::RangeInclusive<u16> = 24..=480;
/// In a game that keeps positions, where each unit is weighed against every other.
pub const UNITS_ON_THE_GROUND: usize = 400;
pub const PLACES: usize = 60;
/// Lines and roads together.
pub const GROUND_LINES: usize = 30;
pub const POINTS_IN_A_LINE: usize = 30;
/// The games in one measure of balance.
pub const BALANCE_GAMES: u32 = 100_000;
