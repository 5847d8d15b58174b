//! The table of roles: which joint has each, and whether that is a guess or the user's word.

use akimbo_core::formats::sidecar::Setup;
use akimbo_core::rig::{Role, Side, Skeleton};
use egui::{Color32, ComboBox, RichText, Ui};

use crate::theme;
use crate::widgets::{self, Icon, icon_button};

const LABEL_WIDTH: f32 = 132.0;

#[derive(Default)]
pub(super) struct RoleTable {
    /// The role that a click on a joint gives.
    pub chosen: Option<Role>,
    search: String,
}

/// Such as "Left upper arm".
pub(super) fn label(role: Role) -> String {
    let name = role.name();
    let words = name
        .chars()
        .flat_map(|letter| [letter.is_uppercase().then_some(' '), Some(letter.to_ascii_lowercase())]);
    widgets::capitalised(&words.flatten().collect::<String>())
}

pub(super) fn colour(role: Role) -> Color32 {
    role.side().map_or(theme::GOLD, theme::hand)
}

/// Gives a joint a role, in place of any other that the user had given it.
pub(super) fn assign(setup: &mut Setup, role: Role, joint: &str) {
    setup.roles.retain(|_, other| other.as_deref() != Some(joint));
    setup.roles.insert(role, Some(joint.to_owned()));
}

impl RoleTable {
    pub fn show(&mut self, ui: &mut Ui, setup: &mut Setup, skeleton: &Skeleton) {
        let is_finger = |role: &Role| matches!(role, Role::Finger(..));
        let is_limb =
            |role: &Role| role.side().is_some() && !matches!(role, Role::Eye(_)) && !is_finger(role);
        widgets::section(ui, "Back and head");
        let middle: Vec<Role> = Role::all().filter(|role| !is_limb(role) && !is_finger(role)).collect();
        self.rows(ui, &middle, setup, skeleton);
        for side in Side::BOTH {
            widgets::section(ui, &format!("{} side", widgets::capitalised(side.name())));
            let mut limbs: Vec<Role> =
                Role::all().filter(|role| is_limb(role) && role.side() == Some(side)).collect();
            limbs.rotate_left(4);
            self.rows(ui, &limbs, setup, skeleton);
            let fingers: Vec<Role> =
                Role::all().filter(|role| is_finger(role) && role.side() == Some(side)).collect();
            let found = fingers.iter().filter(|&&role| skeleton.role(role).is_some()).count();
            let title =
                format!("{} fingers: {found} of {}", widgets::capitalised(side.name()), fingers.len());
            egui::CollapsingHeader::new(title)
                .id_salt(side.name())
                .show_unindented(ui, |ui| self.rows(ui, &fingers, setup, skeleton));
        }
    }

    fn rows(&mut self, ui: &mut Ui, roles: &[Role], setup: &mut Setup, skeleton: &Skeleton) {
        for &role in roles {
            ui.horizontal(|ui| self.row(ui, role, setup, skeleton));
        }
    }

    fn row(&mut self, ui: &mut Ui, role: Role, setup: &mut Setup, skeleton: &Skeleton) {
        let (name, said) = (label(role), setup.roles.get(&role).cloned());
        let button =
            egui::Button::selectable(self.chosen == Some(role), (&*name, egui::Atom::grow())).truncate();
        if ui.add_sized([LABEL_WIDTH, ui.spacing().interact_size.y], button).clicked() {
            self.chosen = Some(role).filter(|_| self.chosen != Some(role));
        }
        let is_said = said.is_some();
        let joint =
            said.unwrap_or_else(|| skeleton.role(role).map(|joint| skeleton.joint(joint).name.clone()));
        let text = match &joint {
            None if Role::required().any(|required| required == role) => {
                RichText::new("missing").color(theme::FAULT)
            }
            joint if is_said => RichText::new(joint.as_deref().unwrap_or("none")).color(theme::ACCENT),
            Some(joint) => RichText::new(joint),
            None => RichText::new("none").color(theme::WEAK),
        };
        let room = ui.available_width() - ui.spacing().interact_size.y - 2.0 * ui.spacing().item_spacing.x;
        ui.allocate_ui(egui::vec2(room, ui.spacing().interact_size.y), |ui| {
            let picker =
                ComboBox::from_id_salt(role).width(room).height(380.0).truncate().selected_text(text);
            let picker = picker.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            let picker = picker.show_ui(ui, |ui| self.joints(ui, role, joint.as_deref(), setup, skeleton));
            picker.response.accessible_name(format!("Joint of {}", name.to_lowercase()));
        });
        if is_said
            && icon_button(ui, Icon::Close, &format!("Guess {} again", name.to_lowercase()), false).clicked()
        {
            setup.roles.remove(&role);
        }
    }

    fn joints(
        &mut self,
        ui: &mut Ui,
        role: Role,
        current: Option<&str>,
        setup: &mut Setup,
        skeleton: &Skeleton,
    ) {
        widgets::search(ui, &mut self.search, "Search joints");
        let names = skeleton.joints().iter().map(|joint| &*joint.name);
        let found = names.filter(|name| widgets::matches(&self.search, name)).map(Some);
        let is_clicked =
            |&name: &Option<&str>| ui.selectable_label(name == current, name.unwrap_or("No joint")).clicked();
        match [None].into_iter().chain(found).filter(is_clicked).last() {
            Some(Some(joint)) => assign(setup, role, joint),
            Some(None) => drop(setup.roles.insert(role, None)),
            None => return,
        }
        self.search.clear();
        ui.close();
    }
}
