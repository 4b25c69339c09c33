//! Generated classes of distinct C++ submissions. These rows use all cores.

use std::fs;
use std::process::Command;

use rayon::prelude::*;
use tempfile::TempDir;

use crate::peers::{output, scratch};
use crate::product::{PROGRAM, seconds};

#[derive(Clone, Copy)]
pub enum Kind {
    /// Half include `<bits/stdc++.h>` and half `<iostream>`. A tenth are wrong.
    NimSum,
    TableSearch,
    Hanging,
}

pub struct Class {
    folder: TempDir,
    size: usize,
}

impl Class {
    pub fn write(kind: Kind, size: usize) -> Self {
        let class =
            Self { folder: tempfile::tempdir_in(scratch("")).expect("a scratch folder"), size };
        fs::create_dir(class.folder.path().join("class")).expect("a scratch folder");
        for student in 0..size {
            let nim_sum = include_str!("bots/nim_sum.cpp")
                .replace("rand() % arr", &format!("(rand() / 2 + {student}) % arr"));
            let body = match kind {
                Kind::NimSum if student % 20 < 2 => nim_sum.replace("!= 0; }", "> 1; }"),
                Kind::NimSum => nim_sum,
                Kind::Hanging => nim_sum.replace(
                    "        for (pile = 0; pile < 4",
                    "        while (sum) {}\n        for (pile = 0; pile < 4",
                ),
                Kind::TableSearch => {
                    let source = include_str!("../../tests/fixtures/correct/table_search/myAI.cpp");
                    source.replace(
                        "#include \"myAI.h\"",
                        include_str!("../../tests/fixtures/correct/table_search/myAI.h"),
                    )
                }
            };
            let header = ["bits/stdc++.h", "iostream"][student % 2];
            let text =
                format!("#include <{header}>\nusing namespace std;\n// student {student}\n{body}");
            fs::write(class.folder.path().join(format!("class/s{student}.cpp")), text)
                .expect("room for a file");
        }
        class
    }

    /// Files a second.
    pub fn compile(&self) -> f64 {
        let compile = |student| {
            let args = ["-O2", "-c", "-o", "/dev/null", &format!("class/s{student}.cpp")];
            output(Command::new("g++").args(args).current_dir(self.folder.path()));
        };
        self.size as f64
            / seconds(|| (0..self.size).into_par_iter().with_max_len(1).for_each(compile))
    }

    /// Files a second.
    pub fn grade(&self, is_warm: bool) -> f64 {
        if is_warm {
            self.run("grade class --out warm-up");
        }
        self.size as f64 / seconds(|| self.run("grade class --out run"))
    }

    /// Games a second on each core, with a warm cache.
    pub fn round_robin(&self) -> f64 {
        self.run("tournament class --against random --starts 1 --out warm-up");
        let games = 1000 * self.size * (self.size - 1) / 2;
        games as f64
            / seconds(|| self.run("tournament class --starts 500 --out run"))
            / rayon::current_num_threads() as f64
    }

    fn run(&self, args: &str) {
        let folder = self.folder.path();
        output(
            Command::new(PROGRAM)
                .args(args.split(' '))
                .current_dir(folder)
                .env("NIM_ARENA_CACHE", folder.join("cache")),
        );
    }
}
