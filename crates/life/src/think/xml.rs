//! The tree as BehaviorTree.CPP v4 XML, which Groot2 also opens.
//!
//! The blackboard holds each need's level under its name, `can_NAME`, `task` (an action's name) and `alarm`.
//! The tree itself writes the last two. Action nodes are named `DoEat` and so on, since the library has a `Sleep`
//! of its own.

use akimbo_mind::tree::Tree;

use super::tree::{Leaf, Test};
use super::{Design, Settings, Task};

impl Design {
    /// Names are single words (see `Settings::check`), so only the scripts need escaping.
    pub fn to_xml(&self) -> String {
        let mut lines = vec![
            r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
            r#"<root BTCPP_format="4" main_tree_to_execute="Sim">"#.to_owned(),
            r#"  <BehaviorTree ID="Sim">"#.to_owned(),
        ];
        write(&self.tree, &self.settings, 2, None, &mut lines);
        lines.extend(["  </BehaviorTree>", "  <TreeNodesModel>"].map(str::to_owned));
        let tasks = (0..self.settings.needs.len()).map(Some).chain([None]);
        for action in tasks.map(|task| self.settings.action(task)) {
            lines.push(format!(r#"    <Action ID="Do{action}" editable="true"/>"#));
        }
        lines.extend(["  </TreeNodesModel>", "</root>\n"].map(str::to_owned));
        lines.join("\n")
    }
}

/// `tier` is the test of the tier that the node is in.
fn write(node: &Tree<Leaf>, settings: &Settings, depth: usize, tier: Option<Test>, lines: &mut Vec<String>) {
    let indent = "  ".repeat(depth);
    let (tag, name) = match node {
        Tree::Leaf(Leaf::If(test, need)) => {
            let code = script(*test, *need, settings).replace('&', "&amp;").replace('>', "&gt;");
            return lines.push(format!(r#"{indent}<ScriptCondition code="{code}"/>"#));
        }
        Tree::Leaf(Leaf::Do(task)) => return action(*task, tier, settings, &indent, lines),
        Tree::ReactiveSequence(_) => ("ReactiveSequence", String::new()),
        _ => {
            let tier = Test::under(node).filter(|_| depth > 2);
            ("ReactiveFallback", format!(r#" name="{}""#, tier.map_or("decide", Test::name)))
        }
    };
    lines.push(format!("{indent}<{tag}{name}>"));
    for child in node.children() {
        write(child, settings, depth + 1, Test::under(child).or(tier), lines);
    }
    lines.push(format!("{indent}</{tag}>"));
}

fn action(task: Task, tier: Option<Test>, settings: &Settings, indent: &str, lines: &mut Vec<String>) {
    let (name, alarm) = (settings.action(task), tier == Some(Test::Urgent));
    lines.extend([
        format!("{indent}<Sequence>"),
        format!(r#"{indent}  <Script code="task := '{name}'; alarm := {alarm}"/>"#),
        format!("{indent}  <Do{name}/>"),
        format!("{indent}</Sequence>"),
    ]);
}

/// The same tests as `Board` makes.
fn script(test: Test, need: usize, settings: &Settings) -> String {
    let super::Drive { name, action, stop, start, urgent, .. } = &settings.needs[need];
    let test = match test {
        Test::Urgent => format!("({name} >= {urgent} || (alarm && task == '{action}' && {name} >= {start}))"),
        Test::Unfinished if *stop == 0.0 => format!("task == '{action}' && {name} > 0"),
        Test::Unfinished => format!("task == '{action}' && {name} >= {stop}"),
        Test::Pressing => format!("{name} >= {start}"),
    };
    format!("can_{name} && {test}")
}
