//! Renders text as paragraphs with italics and clickable entity names. It is never parsed as HTML.

use leptos::prelude::*;

use crate::id::EntityId;
use crate::parser::{EntitySpan, NameIndex};
use crate::presentation::PlayerView;
use crate::text::{TextRun, split_italic_runs};
use crate::web::state::game_session::GameSession;

#[derive(Clone, PartialEq)]
enum TextSpan {
    Plain(String),
    Italic(String),
    Entity(String, EntityId),
}

/// While `is_linked` is true, entity names in `text` are clickable. The DOM updates only if the spans change.
pub fn render_paragraphs(session: GameSession, text: String, is_linked: Signal<bool>) -> AnyView {
    let paragraphs = Memo::new(move |_| {
        let split_paragraphs = |scene: Option<(PlayerView, &NameIndex)>| {
            text.split("\n\n")
                .map(|text| (text.len() > 100, split_paragraph_into_spans(text, scene)))
                .collect::<Vec<_>>()
        };
        if !is_linked.get() {
            return split_paragraphs(None);
        }
        session
            .state
            .entity_names
            .with(|names| session.read_player_view_untracked(|view| split_paragraphs(Some((view, names)))))
    });
    let render_span = move |span| match span {
        TextSpan::Plain(text) => text.into_any(),
        TextSpan::Italic(text) => view! { <em>{text}</em> }.into_any(),
        // A `button` cannot wrap across lines. Keyboard users reach the same actions through the chips.
        TextSpan::Entity(text, key) => view! {
            <span class="noun" on:click=move |_| session.show_entity_actions(&key)>
                {text}
            </span>
        }
        .into_any(),
    };
    let render_paragraph = move |(is_long, spans): (bool, Vec<TextSpan>)| {
        view! { <p class:long=is_long>{spans.into_iter().map(render_span).collect::<Vec<_>>()}</p> }
    };
    (move || paragraphs.get().into_iter().map(render_paragraph).collect::<Vec<_>>()).into_any()
}

fn split_paragraph_into_spans(paragraph: &str, scene: Option<(PlayerView, &NameIndex)>) -> Vec<TextSpan> {
    let mut spans = Vec::new();
    for TextRun { text, is_italic } in split_italic_runs(paragraph) {
        if is_italic {
            spans.push(TextSpan::Italic(text));
            continue;
        }
        let mut consumed_length = 0;
        for EntitySpan { byte_range, key } in
            scene.map(|(view, names)| view.find_entity_spans(names, &text)).unwrap_or_default()
        {
            spans.extend([
                TextSpan::Plain(text[consumed_length..byte_range.start].into()),
                TextSpan::Entity(text[byte_range.clone()].into(), key),
            ]);
            consumed_length = byte_range.end;
        }
        spans.push(TextSpan::Plain(text[consumed_length..].into()));
    }
    spans
}
