//! `solve`

use crate::Folder;

const HEADER: &str = "position,first_player_wins,winning_moves\n";

#[test]
fn one_position_gets_a_verdict_a_reason_and_every_winning_move() {
    let folder = Folder::new();
    assert_eq!(
        folder.succeed("solve 3 4 5").out,
        "Nim, 3 piles: 3 4 5\n\
         The first player wins: the nim-sum is 3 xor 4 xor 5 = 2, and only 0 loses.\n\
         Winning move: take 2 from pile 0, leaving 1 4 5\n"
    );
    for (args, words) in [
        ("--game bash 20", "second player wins: the remainder 20 mod 4 is 0"),
        ("--game wythoff 377 610", "second player wins"),
        ("--game wythoff 376,609", "a difference of 233 is (377, 610), not this one"),
        ("--game wythoff 5 8", "take 1 from both, leaving 4 7"),
        ("--misere 1 1 1", "second player wins"),
        ("4294967295 1", "take 4294967294 from pile 0"),
    ] {
        assert!(folder.succeed(&format!("solve {args}")).out.contains(words), "{args}");
    }
    folder.refuse("solve 4294967296", "from 0 to 4294967295");
    folder.refuse("solve --game wythoff 1 2 3", "exactly 2 piles");
}

#[test]
fn lines_give_the_same_csv_however_they_were_saved() {
    let clean = "5 8\n4 7\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean,
        "5,8\r\n\r\n4,7",
        "\u{feff} 5\t8 \n,\n4 ,  7,\n\n",
        "5;8\r4;7\r",
        "\"5\",\"8\"\n4，7\n",
    ];
    for input in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let call = Folder::new().feed("solve --game wythoff", input);
        assert_eq!(
            call.out,
            format!("{HEADER}5 8,true,5 3;4 7\n4 7,false,\n"),
            "{input:?}: {call:?}"
        );
    }
}

#[test]
fn a_bad_line_is_named_and_the_answers_before_it_are_kept() {
    let long = "1 ".repeat(40_000);
    let seventeen = "1 ".repeat(17);
    for (line, words) in [
        ("3 x", "'x' is not"),
        ("-1 2", "'-1' is not"),
        ("1,,2", "a pile is missing"),
        ("1,000 5", "write 1000"),
        (&seventeen, "1 to 16 piles"),
        (&long, "longer than"),
    ] {
        let call = Folder::new().feed("solve", format!("1 1\n\n{line}\n2 2\n").as_bytes());
        assert!(
            call.status == Some(2) && call.err.contains("line 3: ") && call.err.contains(words),
            "{call:?}"
        );
        assert_eq!(call.out, format!("{HEADER}1 1,false,\n"));
    }
}
