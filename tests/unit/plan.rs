//! The planner on made-up libraries, with no disk: a table of cases, and machines from seeds.

use super::*;
use crate::Version;

const SOLVER: usize = 0;
const SPARSE: usize = 1;
const BLAS: usize = 2;
const CORE: usize = 3;
const COMPILER: usize = 4;
const LINKER: usize = 5;
const NETWORK: usize = 6;

/// What each library needs. BLAS works only with the CORE of its own place, if that has one.
const DEPENDENCIES: [&[(usize, Kind)]; 7] = [
    &[(BLAS, Kind::Linked), (LINKER, Kind::Linked), (SPARSE, Kind::Linked)],
    &[(LINKER, Kind::Linked)],
    &[(CORE, Kind::Linked)],
    &[],
    &[(LINKER, Kind::Output)],
    &[],
    &[(CORE, Kind::Opened), (COMPILER, Kind::Opened)],
];

/// A library, its place, and its release as 129 for 12.9.
type Row = (usize, usize, u32);

fn machine(rows: &[Row]) -> Vec<Candidate> {
    let copy = |&(library, place, release): &Row| {
        let beside = rows.iter().position(|&row| row == (CORE, place, release)).filter(|_| library == BLAS);
        let dependency = |&(library, kind)| Dependency {
            library,
            kind,
            any_release: false,
            partner: beside,
            failed_with: [].into(),
        };
        Candidate {
            library,
            place,
            installation: place.to_string().into(),
            major: Some(release / 10),
            // It is published apart from the others.
            release: (library != NETWORK).then_some(Version::new(release / 10, release % 10)),
            dependencies: DEPENDENCIES[library].iter().map(dependency).collect(),
            is_usable: true,
            is_offered: true,
            answers_to_its_soname: true,
            ..Candidate::default()
        }
    };
    rows.iter().map(copy).collect()
}

fn wanting(wanted: &[usize]) -> Goal {
    Goal { libraries: DEPENDENCIES.len(), wanted: wanted.into(), ..Goal::default() }
}

fn load(copies: &mut [Candidate], index: usize) {
    let (library, major) = (copies[index].library, copies[index].major);
    let namesakes = copies.iter_mut().filter(|copy| copy.library == library && copy.major == major);
    namesakes.for_each(|copy| copy.answers_to_its_soname = false);
    copies[index] = Candidate { route: Route::Loaded, answers_to_its_soname: true, ..copies[index].clone() };
}

/// What it shows, the machine, a change to that and to the goal, the wanted libraries, and the copies to open.
type Case = (&'static str, &'static [Row], fn(&mut [Candidate], &mut Goal), &'static [usize], &'static [usize]);

const TWO_MAJORS: &[Row] = &[(CORE, 0, 130), (CORE, 1, 124)];
const TWO_LINKERS: &[Row] = &[(SPARSE, 1, 129), (LINKER, 0, 121), (LINKER, 1, 129)];

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("the place outranks the version", &[(CORE, 1, 130), (CORE, 0, 124)], |_, _| {}, &[CORE], &[1]),
    ("in one place the newest comes first", &[(CORE, 0, 124), (CORE, 0, 130)], |_, _| {}, &[CORE], &[1]),
    ("and before it the major in use", &[(CORE, 0, 130), (CORE, 0, 124)], |_, goal| goal.majors.in_use = Some(12), &[CORE], &[1]),
    ("a copy that is too new waits", TWO_MAJORS, |_, goal| goal.majors.driver = Some(Version::new(12, 2)), &[CORE], &[1]),
    ("so does one that is not preferred", TWO_MAJORS, |_, goal| goal.majors.preferred = Some(12), &[CORE], &[1]),
    ("a struck copy is left out", TWO_MAJORS, |copies, _| copies[0].is_usable = false, &[CORE], &[1]),
    ("a dependency is no older, and is opened first", TWO_LINKERS, |_, _| {}, &[SPARSE], &[2, 0]),
    ("an older one is still taken", &[(SPARSE, 0, 129), (LINKER, 0, 121)], |_, _| {}, &[SPARSE], &[1, 0]),
    ("the system's copy gives way if it cannot serve", TWO_LINKERS, |copies, _| copies[1].route = Route::OtherCodes, &[LINKER, SPARSE], &[2, 0]),
    (
        "and stays if another dependent will do",
        &[(SPARSE, 1, 129), (LINKER, 0, 121), (LINKER, 1, 129), (SPARSE, 2, 121)],
        |copies, _| copies[1].route = Route::OtherCodes, &[SPARSE], &[1, 3],
    ),
    ("a dependency comes from its dependent's installation", &[(SPARSE, 1, 124), (LINKER, 0, 129), (LINKER, 1, 124)], |_, _| {}, &[SPARSE], &[2, 0]),
    ("unless a variable names it", &[(SPARSE, 1, 124), (LINKER, 0, 129), (LINKER, 1, 124)], |copies, _| copies[1].route = Route::Named, &[SPARSE], &[1, 0]),
    ("a pair that failed is not tried again", TWO_LINKERS, |copies, _| _ = copies[0].dependencies[0].failed_with.insert(2), &[SPARSE], &[1, 0]),
    (
        "a wanted library is new enough for another that needs it",
        &[(BLAS, 0, 128), (CORE, 0, 128), (BLAS, 1, 129), (CORE, 1, 129), (SOLVER, 1, 129), (SPARSE, 1, 129), (LINKER, 1, 129)],
        |_, _| {}, &[BLAS, SOLVER], &[3, 2, 6, 5, 4],
    ),
    ("a dependent gives way to what is loaded", &[(SPARSE, 0, 129), (SPARSE, 1, 121), (LINKER, 2, 121), (LINKER, 0, 129)], |copies, _| load(copies, 2), &[SPARSE], &[2, 1]),
    ("a compiler does not bring the linker", &[(COMPILER, 0, 129), (LINKER, 0, 124)], |_, _| {}, &[COMPILER], &[0]),
    ("a linker suits the compiler that is foreseen", &[(COMPILER, 0, 129), (LINKER, 0, 124), (LINKER, 1, 129)], |_, goal| goal.foreseen.push(COMPILER), &[LINKER], &[2]),
    ("what is opened later may be absent", &[(NETWORK, 0, 120), (CORE, 1, 124), (COMPILER, 0, 130)], |_, _| {}, &[NETWORK], &[0, 1]),
];

#[test]
fn each_case_of_the_table_has_its_set() {
    for (title, rows, change, wanted, expected) in CASES {
        let (mut copies, mut goal) = (machine(rows), wanting(wanted));
        change(&mut copies, &mut goal);
        let plan = plan(&copies, &goal);
        assert_eq!((plan.missing, &plan.to_open[..]), (None, *expected), "{title}");
    }
}

#[test]
fn a_plan_tells_what_is_lacking_and_what_is_too_old() {
    let absent = plan(&machine(&[(SPARSE, 0, 129), (LINKER, 0, 130)]), &wanting(&[SPARSE]));
    assert_eq!((absent.missing, absent.lacking), (Some(SPARSE), vec![(0, LINKER)]));
    let too_old = plan(&machine(&[(SPARSE, 0, 129), (LINKER, 0, 121)]), &wanting(&[SPARSE]));
    assert_eq!(too_old.mismatches, [[0, 1]]);
}

/// Xorshift.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 8) as usize % limit
    }

    fn row(&mut self, releases: &[u32]) -> Row {
        (self.below(DEPENDENCIES.len()), self.below(3), releases[self.below(releases.len())])
    }
}

/// Checks a property on many machines. As in `preload`, several libraries are wanted only of one major.
fn on_random_machines(check: fn(&[Row], &[usize], Row)) {
    for seed in 1..=2000_u64 {
        let mut random = Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let wanted: Vec<_> = (0..=random.below(3)).map(|_| random.below(DEPENDENCIES.len())).collect();
        let releases: &[u32] = if wanted.len() == 1 { &[121, 124, 129, 130] } else { &[121, 124, 129] };
        let rows: Vec<_> = (0..6 + random.below(12)).map(|_| random.row(releases)).collect();
        check(&rows, &wanted, random.row(releases));
    }
}

/// Whether a set has all that is wanted and needed, each new enough. It shares no code with the planner.
fn meets_every_dependency(copies: &[Candidate], set: &[Option<usize>], wanted: &[usize]) -> bool {
    let is_met = |dependent: &Candidate, dependency: &Dependency| match set[dependency.library] {
        _ if dependency.kind == Kind::Output && !wanted.contains(&dependency.library) => true,
        Some(given) => {
            let is_new_enough = dependent.release.is_none() || copies[given].release >= dependent.release;
            copies[given].major == dependent.major && is_new_enough && dependency.partner.unwrap_or(given) == given
        }
        None => false,
    };
    let mut members = set.iter().flatten().map(|&index| &copies[index]);
    wanted.iter().all(|&library| set[library].is_some())
        && members.all(|dependent| dependent.dependencies.iter().all(|dependency| is_met(dependent, dependency)))
}

/// Tries every set that starts with these choices.
fn any_set_meets_every_dependency(copies: &[Candidate], start: &[Option<usize>], wanted: &[usize]) -> bool {
    if start.len() == DEPENDENCIES.len() {
        return meets_every_dependency(copies, start, wanted);
    }
    let mut choices = (0..copies.len()).filter(|&index| copies[index].library == start.len()).map(Some).chain([None]);
    choices.any(|choice| any_set_meets_every_dependency(copies, &[start, &[choice]].concat(), wanted))
}

#[test]
fn the_order_asked_does_not_matter() {
    on_random_machines(|rows, wanted, _| {
        let (copies, mut other) = (machine(rows), wanted.to_vec());
        let expected = plan(&copies, &wanting(wanted));
        for turn in 0..2 * wanted.len() {
            if turn == wanted.len() {
                other.reverse();
            }
            other.rotate_left(1);
            assert_eq!(plan(&copies, &wanting(&other)), expected, "{rows:?} {other:?}");
        }
    });
}

#[test]
fn a_set_that_meets_every_dependency_is_chosen_whenever_one_exists() {
    on_random_machines(|rows, wanted, _| {
        let copies = machine(rows);
        let is_met = meets_every_dependency(&copies, &plan(&copies, &wanting(wanted)).chosen, wanted);
        assert_eq!(is_met, any_set_meets_every_dependency(&copies, &[], wanted), "{rows:?} {wanted:?}");
    });
}

#[test]
fn one_more_copy_never_turns_a_success_into_a_failure() {
    on_random_machines(|rows, wanted, more| {
        let succeeds = |copies: &[Candidate]| plan(copies, &wanting(wanted)).missing.is_none();
        let mut with_more = machine(&[rows, &[more]].concat());
        with_more[rows.len()].route = if more.1 == 0 { Route::OtherCodes } else { Route::Place };
        assert!(!succeeds(&machine(rows)) || succeeds(&with_more), "{rows:?} {wanted:?} {more:?}");
    });
}
