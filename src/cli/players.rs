//! `players`

use nim_arena::builtin;

use super::console::say;

pub fn run() -> anyhow::Result<()> {
    for player in builtin::ALL {
        let example = player
            .parameter
            .map(|parameter| format!(" (try {}:{})", player.name, parameter.example));
        say(format_args!(
            "{:15}{}{}",
            player.usage(),
            player.summary,
            example.unwrap_or_default()
        ))?;
    }
    Ok(())
}
