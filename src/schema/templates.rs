//! The list of what is in `templates/`.

use super::layout::{tidy, without_repeated_comments};
use super::{Role, Routine};

/// Renders one file, with the given variables in scope.
macro_rules! render {
    ($path:literal $(, $name:ident: $type:ty = $value:expr)*) => {{
        #[derive(askama::Template)]
        #[template(path = $path, escape = "none")]
        struct File { $($name: $type),* }
        File { $($name: $value),* }.to_string()
    }};
}
pub(crate) use render;

pub fn routines(pool_size: u16) -> Vec<Routine> {
    let admin = [
        render!("routines/admin/fail.sql"),
        render!("routines/admin/fill_format.sql"),
        render!("routines/admin/make_gates.sql"),
        render!("routines/admin/run.sql"),
        render!("routines/admin/lock.sql"),
        render!("routines/admin/fence.sql"),
        render!("routines/admin/check_sole_writer.sql"),
        render!("routines/admin/check_bounds.sql"),
        render!("routines/admin/check_options.sql"),
        render!("routines/admin/compile_format.sql"),
        render!("routines/admin/mask_format.sql"),
        render!("routines/admin/match_masks.sql"),
        render!("routines/admin/check_codes.sql"),
        render!("routines/admin/resolve.sql"),
        render!("routines/admin/find_slot.sql"),
        render!("routines/admin/read_definition.sql"),
        render!("routines/admin/open_counter.sql"),
        render!("routines/admin/open_periods.sql"),
        render!("routines/admin/read_position.sql"),
        render!("routines/admin/write_position.sql"),
        render!("routines/admin/erase_position.sql"),
        render!("routines/admin/redefine.sql"),
        render!("routines/admin/define.sql"),
        render!("routines/admin/remove.sql"),
        render!("routines/admin/pass_value.sql"),
        render!("routines/admin/pass_count.sql"),
        render!("routines/admin/pass_rows.sql"),
        render!("routines/admin/import.sql"),
        render!("routines/admin/carry_out.sql"),
        render!("routines/admin/administer.sql"),
    ];
    let inner = [
        render!("routines/inner/recall.sql"),
        render!("routines/inner/spell.sql", drawn: bool = true),
        render!("routines/inner/draw.sql", pool_size: u16 = pool_size, ranged: bool = false),
        render!("routines/inner/draw.sql", pool_size: u16 = pool_size, ranged: bool = true),
        render!("routines/inner/draw_keyed.sql"),
        render!("routines/inner/draw_dated.sql"),
        render!("routines/inner/draw_own.sql"),
        render!("routines/inner/spell.sql", drawn: bool = false),
        render!("routines/inner/preview.sql"),
    ];
    let public = [
        render!("routines/public/nextval.sql"),
        render!("routines/public/nextcode.sql"),
        render!("routines/public/nextval_for.sql"),
        render!("routines/public/nextcode_for.sql"),
        render!("routines/public/reserve.sql"),
        render!("routines/public/currval.sql"),
        render!("routines/public/nextval_on.sql"),
        render!("routines/public/nextcode_on.sql"),
        render!("routines/public/reserve_on.sql"),
        render!("routines/public/peek.sql"),
        render!("routines/public/format.sql"),
        render!("routines/public/create.sql"),
        render!("routines/public/alter.sql"),
        render!("routines/public/drop.sql"),
        render!("routines/public/setval.sql"),
        render!("routines/public/setval_for.sql"),
        render!("routines/public/setval_on.sql"),
        render!("routines/public/advance.sql"),
        render!("routines/public/reset_for_tests.sql"),
        render!("routines/public/inspect.sql"),
        render!("routines/public/check_declaration.sql"),
    ];
    let mut routines: Vec<Routine> =
        [(Role::Inner, &inner[..]), (Role::Admin, &admin[..]), (Role::Public, &public[..])]
            .into_iter()
            .flat_map(|(role, files)| files.iter().map(move |sql| Routine::parse(role, sql)))
            .collect();
    let mut by_importance = Vec::from_iter(&mut routines);
    by_importance.sort_by_key(|routine| routine.name != "seq_draw");
    without_repeated_comments(by_importance.into_iter().map(|routine| &mut routine.body));
    routines
}

pub fn views(ticket_tables: Vec<String>) -> Vec<String> {
    [render!("views/sequences.sql", ticket_tables: Vec<String> = ticket_tables), render!("views/counters.sql")]
        .map(|sql| tidy(&sql))
        .into()
}

/// SQL that folds a sequence's name as the routines do.
pub fn name_key_expression(name: &str) -> String {
    render!("name_key.sql", literal: String = crate::text::sql_string(name))
}
