//! `players`

use nim_arena::builtin;

use super::console::say;

pub fn run() -> anyhow::Result<()> {
    for player in builtin::ALL {
        let mut line = format!("{:15}{}", player.usage(), player.summary);
        if let Some(parameter) = player.parameter {
            line += &format!(" (try {}:{})", player.name, parameter.example);
        }
        say(line)?;
    }
    Ok(())
}
