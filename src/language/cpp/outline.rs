//! The outline of C++ text. Functions that take `code` expect it from [`bare`].

use std::ops::Range;

use itertools::Itertools;

use crate::language::Evidence;
use crate::language::interface::{Method, is_like_class};
use crate::language::patterns::{captured, pattern, without};

/// Words that stand before brackets and a block without being a function's name.
pub const KEYWORDS: [&str; 6] = ["if", "for", "while", "switch", "catch", "constexpr"];
/// Finding the end of each takes a pass over the code.
const MOST_CLASSES: usize = 200;

/// The text with its comments and the insides of its literals blanked, each byte in its place.
pub fn bare(text: &str) -> String {
    let hidden = pattern!(
        r"//(?:\\\n|[^\n])*|/\*(?s:.*?)\*/",
        r#"|R"\((?s:.*?)\)"|"(?:\\(?s:.)|[^"\\\n])*""#,
        r"|'(?:\\[^\n][^'\n]*|[^'\\\n])'",
    );
    without(hidden, text)
}

pub fn evidence(code: &str) -> Evidence {
    let members = members_defined(code);
    let defines_action =
        |body: Range<usize>| pattern!(r"\baction\s*\([^;{}]*\)[\w\s>-]*\{").is_match(&code[body]);
    if members.iter().any(|member| member.name == "action")
        || class_body(code).is_some_and(defines_action)
    {
        Evidence::Implements
    } else if Method::Action.closest(functions(code).iter().map(|it| &*it.name)).is_some() {
        Evidence::Resembles
    } else if !members.is_empty() {
        Evidence::DefinesMembers
    } else if declares_class(code) {
        Evidence::DeclaresClass
    } else {
        Evidence::None
    }
}

pub fn declares_class(code: &str) -> bool {
    class_body(code).is_some()
        || pattern!(r"\busing\s+myAI\s*=|\btypedef\b[^;]*\bmyAI\s*;|\}\s*myAI\s*;").is_match(code)
}

/// The braces of `class myAI`, with what is between them.
pub fn class_body(code: &str) -> Option<Range<usize>> {
    let opening = pattern!(r"\b(?:class|struct)\s+myAI\b[^;(){}]*\{").find(code)?.end() - 1;
    Some(opening..block_end(code, opening))
}

/// The outermost first.
pub fn namespaces_around_class(code: &str) -> Vec<&str> {
    let class = class_body(code).map_or(0, |body| body.start);
    let before = pattern!(r"\bnamespace\s+([\w:]+)\s*\{").captures_iter(&code[..class]);
    before
        .filter(|found| block_end(code, found.get_match().end() - 1) > class)
        .map(|found| found.extract::<1>().1[0])
        .collect()
}

/// The whole definition of `main`.
pub fn main_function(code: &str) -> Option<Range<usize>> {
    let head = pattern!(
        r"(?m)(?:\b(?:int|signed|void|int32_t)\s+|^)",
        r"(?:main|_tmain)\s*\([^;{}]*\)\s*\{",
    );
    let head = head.find(code)?;
    Some(head.start()..block_end(code, head.end() - 1))
}

/// A member of `myAI` that is defined outside the class.
pub struct Member<'a> {
    pub name: &'a str,
    /// Where its definition begins.
    pub at: usize,
    /// As the class would declare it.
    pub declaration: String,
}

pub fn members_defined(code: &str) -> Vec<Member<'_>> {
    let head = pattern!(
        // The result, the name and the parameters, and then a body, initialisers or `= default`.
        r"(?m)(?:^|[;}])[ \t]*((?:[\w:<>,*&][\w:<>,*& \t]*\s*)??)",
        r"\bmyAI\s*::\s*(~?\w+)\s*",
        r"(\([^;{}]*?\)(?:\s*(?:const|noexcept))*)\s*",
        r"(?:\{|:[^:]|=\s*default)",
    );
    let members = head.captures_iter(code).filter_map(|found| {
        let (result, name, parameters) = (found.get(1)?, found.get(2)?.as_str(), &found[3]);
        let declaration = format!("{} {name}{parameters};", result.as_str()).replace('\n', " ");
        Some(Member { name, at: result.start(), declaration })
    });
    members.collect()
}

/// A function that is defined, in a class or outside.
#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub is_member: bool,
    /// The class that it belongs to, where that is known.
    owner: Option<String>,
    /// Its result, its name and its parameters.
    pub head: String,
}

/// The name of each class that is defined, with the place of its opening brace.
pub fn classes(code: &str) -> impl Iterator<Item = (&str, usize)> {
    let heads = pattern!(r"\b(?:class|struct)\s+(\w+)[^;(){}]*\{").captures_iter(code);
    heads.map(|found| (found.extract::<1>().1[0], found.get_match().end() - 1))
}

pub fn functions(code: &str) -> Vec<Function> {
    let with_body = |(name, opening)| (name, opening..block_end(code, opening));
    let classes = classes(code).take(MOST_CLASSES).map(with_body).collect_vec();
    let head = pattern!(
        r"([\w:<>,*&][\w:<>,*& \t]*?[\s*&>]+)(?:(\w+)\s*::\s*)?(\w+)\s*",
        r"(\((?:[^;{}()]|\([^;{}()]*\))*\))[\w\s<>:,-]*\{",
    );
    let functions = head.captures_iter(code).filter_map(|found| {
        let name = found.get(3).filter(|name| !KEYWORDS.contains(&name.as_str()))?;
        let around = classes.iter().rfind(|(_, body)| body.contains(&name.start()));
        let owner = found.get(2).map(|it| it.as_str()).or(around.map(|&(class, _)| class));
        let result = pattern!(r"\b(public|private|protected)\s*:").replace(&found[1], "");
        Some(Function {
            name: name.as_str().to_owned(),
            is_member: owner.is_some(),
            owner: owner.map(str::to_owned),
            head: format!("{result}{}{}", name.as_str(), &found[4]).split_whitespace().join(" "),
        })
    });
    functions.collect()
}

/// The names of the functions that are declared without a body.
pub fn prototypes(code: &str) -> impl Iterator<Item = &str> {
    captured(pattern!(r"(?m)^(?:[\w:<>,]+[ \t*&]+)+(\w+)\s*\([^;{}]*\)\s*;"), code)
}

/// The class that stands for `myAI`, if there is none of that name.
pub fn misnamed_class(code: &str) -> Option<String> {
    if declares_class(code) {
        return None;
    }
    let by_name =
        classes(code).find(|(name, _)| is_like_class(name)).map(|(name, _)| name.to_owned());
    by_name.or_else(|| {
        let functions = functions(code);
        let action = Method::Action.closest(functions.iter().map(|it| &*it.name))?;
        let owners =
            functions.iter().filter(|it| it.name == action).filter_map(|it| it.owner.clone());
        owners.unique().exactly_one().ok().filter(|owner| owner != "myAI")
    })
}

/// Whether a function's head has the exam's types, give or take `const`.
pub fn has_usual_types(method: Method, head: &str) -> bool {
    let usual = match method {
        Method::Choice => pattern!(r"\b(bool|int) \w+\((const )?int ?(\* ?\w*|\w* ?\[\w*\]) ?\)"),
        Method::Action => {
            pattern!(r"\bvoid \w+\((const )?int ?(\* ?\w*|\w* ?\[\w*\])( ?, ?int ?& ?\w*){2} ?\)")
        }
    };
    usual.is_match(head)
}

/// An `#include` line.
pub struct Include<'a> {
    pub name: &'a str,
    pub is_quoted: bool,
    /// The whole directive, up to the closing quote or bracket.
    pub span: Range<usize>,
}

/// The includes that are not in comments.
pub fn includes(text: &str) -> Vec<Include<'_>> {
    let code = bare(text);
    let directive = pattern!(r#"#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)"#);
    let includes = directive.captures_iter(text).map(|found| Include {
        name: found.extract::<1>().1[0],
        is_quoted: found.get(1).is_some(),
        span: found.get_match().range(),
    });
    includes.filter(|include| code.as_bytes()[include.span.start] == b'#').collect()
}

/// Just past the brace that closes the one at `opening`.
fn block_end(code: &str, opening: usize) -> usize {
    let mut depth = 0;
    let closing = code.bytes().skip(opening).position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    closing.map_or(code.len(), |offset| opening + offset + 1)
}
