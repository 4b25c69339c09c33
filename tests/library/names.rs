//! The names of built-in players.

use nim_arena::{GameRng, builtin};

/// Up to `most` of these parts, joined at random.
fn jumble(rng: &mut GameRng, parts: &[&str], most: u32) -> String {
    (0..rng.below(most + 1)).map(|_| parts[rng.below(parts.len() as u32) as usize]).collect()
}

#[test]
fn every_spelling_of_a_player_has_the_one_name_that_its_value_has() {
    let parts =
        ["0", "00", "1", "5", ".", "-", "+", "e", "E", ":", " ", "nan", "inf", "é", "1000001"];
    let (mut rng, mut accepted) = (GameRng::new(1), 0);
    for family in builtin::ALL.iter().cycle().take(30_000) {
        let name = if rng.coin() { family.name.to_uppercase() } else { family.name.to_owned() };
        let suffix = jumble(&mut rng, &[":"], 1) + &jumble(&mut rng, &parts, 4);
        let Ok(player) = builtin::player(&(name + &suffix)) else { continue };
        let expected = match family.parameter {
            Some(_) => format!("{}:{}", family.name, suffix[1..].parse::<f64>().unwrap().abs()),
            None => family.name.to_owned() + &suffix,
        };
        assert_eq!(player.name(), expected);
        assert_eq!(builtin::player(player.name()).unwrap().name(), expected);
        accepted += usize::from(family.parameter.is_some());
    }
    assert!(accepted > 200, "{accepted}");
}
