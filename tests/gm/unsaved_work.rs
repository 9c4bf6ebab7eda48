//! The write buffer, the trash and ids, under a store that fills up and is shared by two tabs.

use rushlight::gm::GameMasterMode;
use rushlight::rules::{Dice, SeededDice};
use rushlight::save::{self, BufferedStore, DocumentId, DocumentNumber, SaveSlot, Store, Timestamp, drafts, trash};

use crate::harness::GameHarness;
use crate::memory_store::{MemoryStore, NOW};
use crate::session_driver::SessionDriver;

type Buffer = BufferedStore<MemoryStore>;

fn save_new_game(store: &mut dyn Store, inputs: &[&str]) -> (GameHarness, SaveSlot) {
    let (mut harness, mut slot) = (GameHarness::new(GameMasterMode::Builtin, "yard"), SaveSlot::default());
    for input in inputs {
        harness.play_text(input, &[]);
    }
    assert!(slot.save_game(store, harness.master.get_game(), NOW));
    (harness, slot)
}

fn list_inputs(store: &dyn Store, id: DocumentNumber) -> Vec<String> {
    save::load_game(store, id).unwrap().game.get_turns().iter().skip(1).map(|turn| turn.input.clone()).collect()
}

fn fill_store(buffer: &mut Buffer) {
    buffer.flush_pending_writes();
    buffer.backing.byte_limit = Some(buffer.backing.count_bytes());
}

#[test]
fn every_unsaved_document_is_listed_survives_a_reload_and_is_stored_once_it_fits() {
    let mut buffer = Buffer::default();
    let (mut harness, mut slot) = save_new_game(&mut buffer, &["take key"]);
    fill_store(&mut buffer);
    let stored_entries = buffer.backing.entries.clone();

    slot.save_game(&mut buffer, harness.play_text("n", &[]).master.get_game(), NOW);
    save_new_game(&mut buffer, &["d"]);
    drafts::write_draft(&mut buffer, None, "title = 'Mine'");
    buffer.flush_pending_writes();
    assert_eq!(
        buffer.list_unsaved(),
        [
            DocumentId::from_game(DocumentNumber(1)),
            DocumentId::from_game(DocumentNumber(2)),
            DocumentId::from_draft(DocumentNumber(1))
        ]
    );
    assert_eq!(list_inputs(&buffer.backing, DocumentNumber(1)), ["take key"]);
    assert!(buffer.backing.entries.keys().eq(stored_entries.keys()));

    let mut reloaded = Buffer::new(buffer.backing.clone(), buffer.serialize_unsaved_documents().as_deref());
    assert_eq!(list_inputs(&reloaded, DocumentNumber(1)), ["take key", "n"]);
    reloaded.backing.byte_limit = None;
    reloaded.flush_pending_writes();
    assert_eq!(reloaded.serialize_unsaved_documents(), None);
    assert_eq!(list_inputs(&reloaded.backing, DocumentNumber(1)), ["take key", "n"]);
    assert_eq!(list_inputs(&reloaded.backing, DocumentNumber(2)), ["d"]);
    assert_eq!(drafts::read_draft(&reloaded.backing, DocumentNumber(1)).unwrap(), "title = 'Mine'");
}

#[test]
fn an_unsaved_game_becomes_a_copy_when_another_tab_changes_the_stored_one() {
    let mut buffer = Buffer::default();
    let (mut harness, mut slot) = save_new_game(&mut buffer, &["take key", "wait"]);
    let mut other_slot = slot.clone();
    fill_store(&mut buffer);
    slot.save_game(&mut buffer, harness.play_text("n", &[]).master.get_game(), NOW);
    buffer.flush_pending_writes();

    // The other tab undoes turns that the unsaved game still has.
    buffer.backing.byte_limit = None;
    other_slot.save_game(&mut buffer.backing, GameHarness::new(GameMasterMode::Builtin, "yard").master.get_game(), NOW);
    let [relocation] = buffer.flush_pending_writes()[..] else { panic!("expected one relocation") };
    assert!(relocation.is_fork);
    assert_eq!(list_inputs(&buffer.backing, DocumentNumber(1)), Vec::<String>::new());
    assert_eq!(list_inputs(&buffer.backing, relocation.new_id.number), ["take key", "wait", "n"]);
    slot.set_id(relocation.new_id.number);
    assert!(!slot.is_modified_by_another_tab(&buffer));
}

#[test]
fn two_tabs_that_gave_one_id_to_different_drafts_keep_both() {
    let mut buffer = Buffer::default();
    fill_store(&mut buffer);
    drafts::write_draft(&mut buffer, None, "ours");
    buffer.flush_pending_writes();
    buffer.backing.byte_limit = None;
    drafts::write_draft(&mut buffer.backing, None, "theirs");
    assert!(matches!(buffer.flush_pending_writes()[..], [relocation] if !relocation.is_fork));
    assert_eq!([1, 2].map(|id| drafts::read_draft(&buffer.backing, DocumentNumber(id)).unwrap()), ["theirs", "ours"]);
}

#[test]
fn a_full_store_can_be_freed_through_the_trash() {
    let mut buffer = Buffer::default();
    save_new_game(&mut buffer, &["wait"; 20]);
    fill_store(&mut buffer);
    save_new_game(&mut buffer, &["d"]);
    trash::move_to_trash(&mut buffer, DocumentId::from_game(DocumentNumber(1)), NOW);
    buffer.flush_pending_writes();
    assert_eq!(save::list_games(&buffer).iter().map(|game| game.id).collect::<Vec<_>>(), [DocumentNumber(2)]);
    save::erase_document(&mut buffer, DocumentId::from_game(DocumentNumber(1)));
    buffer.flush_pending_writes();
    assert_eq!((buffer.list_unsaved(), list_inputs(&buffer.backing, DocumentNumber(2))), (vec![], vec!["d".into()]));
}

#[test]
fn the_stored_game_is_always_one_that_was_saved_whatever_the_quota() {
    for seed in 0..3 {
        let roll = |name, step, sides| SeededDice(seed).roll_die(name, step, sides) as usize;
        let mut buffer = Buffer::default();
        let (mut harness, mut slot) = save_new_game(&mut buffer, &[]);
        buffer.flush_pending_writes();
        let mut last_stored_turns = harness.master.get_game().get_turns().to_vec();
        for step in 0..120 {
            if roll("rewind", step, 15) == 1 {
                harness
                    .master
                    .rewind_to(harness.master.get_game().get_turns().len().saturating_sub(roll("distance", step, 12)));
            }
            harness.play_text(&format!("wait {} minutes", step % 9 + 1), &[]);
            let spare_bytes = roll("spare", step, 1200);
            buffer.backing.byte_limit =
                (roll("limit", step, 3) > 1).then(|| buffer.backing.count_bytes() + spare_bytes);
            slot.save_game(&mut buffer, harness.master.get_game(), NOW);
            assert_eq!(buffer.flush_pending_writes(), []);
            if buffer.list_unsaved().is_empty() {
                last_stored_turns = harness.master.get_game().get_turns().to_vec();
            }
            assert_eq!(
                save::load_game(&buffer, DocumentNumber(1)).unwrap().game.get_turns(),
                harness.master.get_game().get_turns()
            );
            assert_eq!(
                save::load_game(&buffer.backing, DocumentNumber(1)).unwrap().game.get_turns(),
                last_stored_turns,
                "seed {seed}, step {step}"
            );
        }
    }
}

#[test]
fn the_trash_keeps_a_game_and_a_draft_for_thirty_days() {
    let mut store = MemoryStore::default();
    save_new_game(&mut store, &["take key"]);
    save::rename_game(&mut store, DocumentNumber(1), " Mine\n");
    drafts::write_draft(&mut store, None, "text");
    let (game, draft) = (DocumentId::from_game(DocumentNumber(1)), DocumentId::from_draft(DocumentNumber(1)));
    trash::move_to_trash(&mut store, game, NOW);
    trash::move_to_trash(&mut store, draft, NOW);
    assert!(save::list_games(&store).is_empty() && drafts::list_draft_ids(&store).is_empty());
    assert_eq!(save::get_current_game_id(&store), None);

    let thirty_days = 30 * 24 * 60 * 60;
    trash::erase_expired_trash(&mut store, Timestamp(NOW.0 + thirty_days - 1));
    assert_eq!(trash::list_trash(&store).len(), 2);
    trash::restore_trashed_document(&mut store, game);
    trash::erase_expired_trash(&mut store, Timestamp(NOW.0 + thirty_days));
    assert_eq!(
        (save::list_games(&store)[0].name.as_str(), list_inputs(&store, DocumentNumber(1))),
        ("Mine", vec!["take key".into()])
    );
    assert_eq!(drafts::read_draft(&store, DocumentNumber(1)), None);
}

#[test]
fn playing_on_takes_a_game_out_of_the_trash() {
    let mut store = MemoryStore::default();
    let (mut harness, mut slot) = save_new_game(&mut store, &[]);
    trash::move_to_trash(&mut store, DocumentId::from_game(DocumentNumber(1)), NOW);
    slot.save_game(&mut store, harness.play_text("n", &[]).master.get_game(), NOW);
    assert_eq!((trash::list_trash(&store), list_inputs(&store, DocumentNumber(1))), (vec![], vec!["n".into()]));
}

#[test]
fn an_id_from_format_1_is_not_reused_after_its_game_is_erased() {
    let entries = serde_json::from_str(include_str!("../fixtures/saves/format-1.storage.json")).unwrap();
    let mut store = MemoryStore { entries, ..MemoryStore::default() };
    save::erase_document(&mut store, DocumentId::from_game(DocumentNumber(1)));
    assert_eq!(save_new_game(&mut store, &[]).1.get_id(), Some(DocumentNumber(2)));
}
