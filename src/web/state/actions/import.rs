//! Importing files from the player's device, from a URL or from the embedding page.

use js_sys::{JsString, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::import::{self, CardRole, Import, ImportSummary, ImportedContent, MAX_IMPORT_BYTES};
use crate::save::{self, ImportedGame};
use crate::web::platform::{embed_channel, http, worker};
use crate::web::state::app::AppState;
use crate::web::state::navigation::{Panel, Screen};
use crate::web::state::notifications::create_notification_action;
use crate::web::state::stored_text::{PREMISE_FIELD, store_text};
use crate::worldgen::ANY_GENRE;
use crate::{adventure, authoring};

impl AppState {
    /// Cards and lorebooks that are chosen together are imported together. One bad file stops them all.
    pub fn import_files_into_library(self, files: web_sys::FileList) {
        self.read_files_as_imports(files, move |imports| {
            let (mut content, mut summaries, mut games) = (ImportedContent::default(), Vec::new(), Vec::new());
            for (file_name, import) in imports {
                match import {
                    Import::Additions(more, summary) => {
                        content.merge_content(*more);
                        summaries.push(summary);
                    }
                    game => games.push((file_name, game)),
                }
            }
            match games.pop() {
                None => self.open_card_role_dialog(content, summaries),
                Some((file_name, game)) if games.is_empty() => {
                    self.imports.pending.write().additions.merge_content(content.apply_role(CardRole::Companion));
                    self.dispatch_imported_file(&file_name, game);
                    self.report_import_summaries(&summaries);
                }
                Some(_) => self.notifications.show_warning("Open one saved game, adventure or dungeon at a time."),
            }
        });
    }

    pub fn import_files_into_editor(self, files: web_sys::FileList) {
        self.read_files_as_imports(files, move |imports| {
            for (file_name, import) in imports {
                let (text, summary) = match import {
                    Import::Save(_) => (Err("this is a saved game; open it from the library"), None),
                    Import::Adventure(text) => (Ok(text), None),
                    Import::Dungeon(text, summary) => (Ok(text), Some(summary)),
                    Import::Additions(content, summary) => {
                        let joined = content
                            .apply_role(CardRole::Companion)
                            .append_to_adventure_toml(&self.draft.get_text_untracked());
                        (joined.map_err(|_| "it can join the draft once that has no mistakes in it"), Some(summary))
                    }
                };
                match text {
                    Ok(text) => {
                        self.open_new_draft(text);
                        self.report_import_summaries(summary.as_slice());
                    }
                    Err(error) => self.notifications.show_warning(format!("{file_name}: {error}")),
                }
            }
        });
    }

    pub(super) async fn import_file_from_url_or_host(self, url: String) {
        let is_from_host = url == "host" && embed_channel::is_embedded();
        let (source_name, bytes) = if is_from_host {
            ("This page’s adventure", embed_channel::request_adventure_from_host().await)
        } else {
            (url.as_str(), http::download_bytes(&url, MAX_IMPORT_BYTES).await.map_err(|error| error.to_string()))
        };
        match async { convert_bytes_to_import(&bytes?).await }.await {
            Ok(Import::Dungeon(text, _)) => self.dispatch_imported_file(source_name, Import::Adventure(text)),
            Ok(import) => self.dispatch_imported_file(source_name, import),
            Err(error) => self.notifications.show_warning(format!("{source_name}: {error}")),
        }
    }

    /// A saved game, an adventure or a dungeon becomes a new game, beside the others.
    pub fn dispatch_imported_file(self, file_name: &str, import: Import) {
        match import {
            Import::Save(text) => match save::import_game(&text) {
                Ok(ImportedGame { game, name, damage }) => {
                    self.open_new_game(game, &name, Screen::Game);
                    if let Some(damage) = damage {
                        self.notifications.show_warning(damage);
                    }
                }
                Err(error) => self.notifications.show_warning(format!("{file_name}: {error}")),
            },
            Import::Dungeon(text, summary) => self.open_hero_choice_dialog(text, Some(summary)),
            Import::Adventure(text) => match adventure::load_adventure(&text) {
                Ok(adventure) => self.launch_or_resume_adventure(text, adventure.heroes.len()),
                Err(diagnostics) => {
                    let more = (diagnostics.0.len() > 1).then(|| format!("\n…and {} more.", diagnostics.0.len() - 1));
                    let edit = create_notification_action("edit", "Mend it", move || {
                        self.open_adventure_in_editor(text.clone())
                    });
                    self.notifications.show_warning_with_action(
                        &format!("{file_name}: {}{}", diagnostics.0[0], more.unwrap_or_default()),
                        edit,
                    );
                }
            },
            Import::Additions(content, summary) => self.open_card_role_dialog(*content, vec![summary]),
        }
    }

    fn open_card_role_dialog(self, content: ImportedContent, summaries: Vec<ImportSummary>) {
        self.imports.pending.update(|pending| {
            pending.undecided = content;
            pending.undecided_accounts = summaries;
        });
        self.navigation.open_panel(Panel::RoleChoice);
    }

    pub fn assign_imported_card_role(self, role: CardRole) {
        let mut pending = self.imports.pending.get_untracked();
        let content = std::mem::take(&mut pending.undecided).apply_role(role);
        pending.undecided_accounts.clear();
        let screen = match role {
            CardRole::Companion => {
                pending.additions.merge_content(content);
                Screen::Library
            }
            CardRole::Premise => {
                store_text(PREMISE_FIELD, "", &content.premise);
                pending.premise_lore = content;
                Screen::WorldSetup(ANY_GENRE.into())
            }
        };
        self.imports.pending.set(pending);
        self.navigate_to_screen(screen);
    }

    fn report_import_summaries(self, summaries: &[ImportSummary]) {
        for summary in summaries {
            self.notifications.show_info(&summary.format_lines().join("\n"), None);
        }
    }

    fn read_files_as_imports(self, files: web_sys::FileList, on_success: impl FnOnce(Vec<(String, Import)>) + 'static) {
        // The list empties when its input is reset.
        let files: Vec<web_sys::File> = (0..files.length()).filter_map(|index| files.get(index)).collect();
        self.notifications.clear_transient_notifications();
        spawn_local(async move {
            let mut imports = Vec::new();
            for file in files {
                match convert_file_to_import(&file).await {
                    Ok(import) => imports.push((file.name(), import)),
                    Err(error) => return self.notifications.show_warning(format!("{}: {error}", file.name())),
                }
            }
            if !imports.is_empty() {
                on_success(imports);
            }
        });
    }
}

async fn convert_file_to_import(file: &web_sys::File) -> Result<Import, String> {
    if file.size() > MAX_IMPORT_BYTES as f64 {
        return Err(format!("the file is larger than {} MB", MAX_IMPORT_BYTES >> 20));
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "it could not be read")?;
    convert_bytes_to_import(&Uint8Array::new(&buffer).to_vec()).await
}

async fn convert_bytes_to_import(bytes: &[u8]) -> Result<Import, String> {
    match import::detect_native_file(bytes)? {
        // The browser does the normalization, which keeps the Unicode tables out of the wasm.
        Some(Import::Adventure(text)) => return Ok(Import::Adventure(JsString::from(text).normalize("NFC").into())),
        Some(import) => return Ok(import),
        None => {}
    }
    let response = worker::call_authoring_worker(&Uint8Array::from(bytes), None).await;
    authoring::parse_conversion_result(
        &response.ok_or("the importer could not be run; check your connection, and try again")?,
    )
}
