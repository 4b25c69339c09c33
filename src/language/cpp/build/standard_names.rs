//! Which header declares a name that a submission uses without including it.
//!
//! The exam's judge includes the usual headers before a solution, so many solutions include none.
//! Only what is missing is supplied: all of `<bits/stdc++.h>` would clash with names such as `y1`.

use itertools::Itertools;

use crate::language::patterns::{captured, pattern};

/// Headers with their names in the global namespace.
#[rustfmt::skip]
const C_NAMES: &[(&str, &str)] = &[
    ("assert.h", "assert"),
    ("ctype.h", "isdigit isalpha isspace tolower toupper"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX LLONG_MIN"),
    ("math.h", "sqrt pow floor ceil round log log2 exp fabs fmod"),
    ("microsoft.h", "itoa _itoa __max __min"),
    ("stddef.h", "NULL size_t"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"),
    ("stdio.h", "printf fprintf sprintf snprintf scanf puts putchar getchar fflush stdout stderr"),
    ("stdlib.h", "rand srand RAND_MAX abs labs llabs malloc calloc free exit \
                  abort system qsort atoi"),
    ("string.h", "memset memcpy memmove memcmp strlen strcmp strcpy"),
    ("time.h", "time time_t clock clock_t CLOCKS_PER_SEC"),
];

/// Headers with their names in `std`.
#[rustfmt::skip]
const STD_NAMES: &[(&str, &str)] = &[
    ("algorithm", "min max sort reverse find fill copy count count_if min_element max_element \
                   shuffle random_shuffle all_of any_of"),
    ("array", "array"),
    ("bitset", "bitset"),
    ("deque", "deque"),
    ("functional", "function greater less bit_xor"),
    ("iostream", "cout cin cerr endl"),
    ("map", "map"),
    ("numeric", "accumulate iota"),
    ("queue", "queue priority_queue"),
    ("random", "mt19937 mt19937_64 random_device default_random_engine uniform_int_distribution"),
    ("set", "set multiset"),
    ("stack", "stack"),
    ("string", "string to_string"),
    ("tuple", "tuple make_tuple tie"),
    ("unordered_map", "unordered_map"),
    ("unordered_set", "unordered_set"),
    ("utility", "pair make_pair swap"),
    ("vector", "vector"),
];

/// Names that only Visual C++ has, with their meanings.
const MICROSOFT_NAMES: &[(&str, &str)] = &[
    ("__int64", "long long"),
    ("printf_s", "printf"),
    ("scanf_s", "scanf"),
    ("sprintf_s", "sprintf"),
];

/// Lines that make way for a submission's own `y1` and the like, which only Unix headers declare.
pub(super) fn clashing(errors: &str) -> impl Iterator<Item = String> {
    let clash = pattern!(
        r"error: '[^']*?\b(\w+)(?: \[[^']*|\([^']*)?' redeclared as.*\n",
        r"(?:(?: |In file).*\n)*\S*include/\S* note: previous",
    );
    let headers = ["cmath", "cstdio", "cstdlib", "cstring", "ctime"];
    let includes = headers.map(|header| format!("#include <{header}>\n")).concat();
    captured(clash, errors).map(move |name| format!("{includes}#define {name} own_{name}"))
}

/// A name that the compiler did not know.
pub(super) struct Missing<'a> {
    pub name: &'a str,
    /// Whether it was written with `std::`.
    is_qualified: bool,
}

pub(super) fn missing(errors: &str) -> impl Iterator<Item = Missing<'_>> {
    let complaint = pattern!(
        // GCC's words, and then Clang's.
        r"error: (?:'(\w+)' (?:was not declared|has not been declared|does not name a",
        r"|is not a (?:member of 'std'|template)|in namespace 'std')",
        r"|(?:use of undeclared identifier|unknown type name|no (?:template|member|type) named)",
        r" '(\w+)').*",
    );
    complaint.captures_iter(errors).map(|found| {
        let (line, [name]) = found.extract();
        Missing {
            name,
            is_qualified: line.contains("of 'std'") || line.contains("namespace 'std'"),
        }
    })
}

impl Missing<'_> {
    /// The lines that supply it, if it is in the tables.
    pub fn known_lines(&self) -> Vec<String> {
        let name = self.name;
        let header_in = |table: &[(&'static str, &str)]| {
            let row = table.iter().find(|(_, names)| names.split(' ').contains(name));
            row.map(|&(header, _)| header)
        };
        match (header_in(C_NAMES), header_in(STD_NAMES)) {
            (Some(header), _) if self.is_qualified => {
                vec![format!("#include <c{}>", header.trim_end_matches(".h"))]
            }
            (Some(header), _) => vec![format!("#include <{header}>")],
            (_, Some(header)) => self.lines(header, format!("using std::{name};")),
            // Any header declares the namespace, and the next error will name what is wanted.
            _ if name == "std" => vec!["#include <cstddef>".to_owned()],
            _ => {
                let rows = MICROSOFT_NAMES.iter().filter(|&&(known, _)| known == name);
                rows.map(|(_, meaning)| format!("#define {name} {meaning}")).collect()
            }
        }
    }

    /// The lines that supply it if it is anywhere in the standard library.
    pub fn guessed_lines(&self) -> Vec<String> {
        self.lines("bits/stdc++.h", "using namespace std;".to_owned())
    }

    fn lines(&self, header: &str, using: String) -> Vec<String> {
        let include = format!("#include <{header}>");
        if self.is_qualified { vec![include] } else { vec![include, using] }
    }
}
