//! The verbs that the player can type, and the phrases of each. Phrases are separated by `|`.
//!
//! To give a command a verb, add a `SimpleVerb` and list its phrases in `list_command_verbs`.

use std::sync::LazyLock;

use super::mention::CategoryId;
use super::meta_command::MetaCommand;
use crate::id::{EntityId, ItemId};
use crate::protocol::{Command, Skill, WireKey};
use crate::rules::{ItemLocation, World};
use crate::sort::Sort;

/// A class of verb phrases that produce the same command. `verb_handlers` dispatches each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Go,
    Leave,
    Return,
    Climb,
    Open,
    Look,
    Take,
    Drop,
    Throw,
    Give,
    Pay,
    Buy,
    Sell,
    Light,
    Douse,
    Consume,
    Use,
    Attack,
    Shoot,
    Cast,
    Talk,
    Rest,
    Sleep,
    Wait,
    Simple(SimpleVerb),
    Check(Skill),
    MetaCommand(MetaCommand),
}

/// A verb class whose operands, if it has any, are entities. It is interpreted in this file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SimpleVerb {
    Equip,
    Unequip,
    Destroy,
}

/// The part of `Clause` that a `SimpleVerb` needs. Importing `Clause` would form a cycle, because its typo detection
/// reads `VERBS`.
pub trait EntityConsumer {
    fn consume_entity_if<Id: CategoryId>(&mut self, predicate: impl Fn(&Id) -> bool) -> Option<Id>;
}

pub fn interpret_simple_verb(world: &World, verb: SimpleVerb, clause: &mut impl EntityConsumer) -> Option<Command> {
    match verb {
        SimpleVerb::Equip => interpret_equip(world, clause),
        SimpleVerb::Unequip => interpret_unequip(world, clause),
        SimpleVerb::Destroy => interpret_destroy(world, clause),
    }
}

fn interpret_equip(world: &World, clause: &mut impl EntityConsumer) -> Option<Command> {
    // Both items of "swap the sword for the bow" are consumed, and the one in the pack is equipped.
    let packed_item = clause.consume_entity_if::<ItemId>(|item| {
        is_carried_equipment(world, item) && world.find_carried_item_location(item) == Some(ItemLocation::Pack)
    });
    let other_item = clause.consume_entity_if::<ItemId>(|item| is_carried_equipment(world, item));
    packed_item.or(other_item).map(Command::Equip)
}

fn interpret_unequip(world: &World, clause: &mut impl EntityConsumer) -> Option<Command> {
    clause.consume_entity_if::<ItemId>(|item| is_carried_equipment(world, item)).map(Command::Unequip)
}

fn is_carried_equipment(world: &World, item: &ItemId) -> bool {
    world.find_carried_item_location(item).is_some() && world.get_item(item).get_slot().is_some()
}

fn interpret_destroy(world: &World, clause: &mut impl EntityConsumer) -> Option<Command> {
    let item = clause.consume_entity_if::<ItemId>(|item| world.is_item_within_reach(item))?;
    Some(Command::Erase { what: EntityId::from(&item), consumed: false })
}

/// The phrases of each verb class. If several classes share a phrase, they are tried in this order.
pub static VERBS: LazyLock<Vec<(Verb, &str)>> = LazyLock::new(|| {
    let mut command_verbs: Vec<_> = WireKey::ALL.iter().flat_map(|key| list_command_verbs(*key)).collect();
    command_verbs.sort_stable_by_key(|(rank, ..)| *rank);
    let mut verbs = vec![LOCKPICKING_VERB];
    verbs.extend(command_verbs.into_iter().map(|&(_, verb, phrases)| (verb, phrases)));
    verbs.extend(VERBS_WITHOUT_WIRE_KEY);
    verbs
});

/// Returns the rank, the class and the phrases of each verb whose usual command is `key`. A lower rank is tried first.
fn list_command_verbs(key: WireKey) -> &'static [(u16, Verb, &'static str)] {
    use WireKey::*;
    match key {
        MOVE => &[
            (
                10,
                Verb::Return,
                "go back|head back|walk back|run back|turn back|return|retreat|backtrack|retrace my steps|back",
            ),
            (
                20,
                Verb::Go,
                "go|walk|head|move|travel|run|enter|proceed|follow|step|venture|descend|ascend|cross|continue|stroll|\
                 march|hurry|wander|approach|visit|crawl|make my way|make for|set off|set out|set off for|set out for|\
                 trudge|stride|dash|take|press on|carry on|come|make tracks|duck in|duck into|duck out|pop|nip|slip|\
                 drop down|drop in|drop by|call in|head for|rejoin|get in|get into|board",
            ),
            (
                30,
                Verb::Leave,
                "leave|exit|flee|escape|run away|get out|get away|depart|withdraw|bolt|hit the road|move on|\
                 take my leave|head off|see myself out|let myself out|show myself out",
            ),
            (40, Verb::Climb, "climb|scale|clamber|scramble|shinny"),
        ],
        OPEN => &[(50, Verb::Open, "open|unlock|try")],
        LOOK => &[(
            60,
            Verb::Look,
            "look|l|x|examine|inspect|read|study|check|check out|view|peer|glance|watch|observe|describe|take a look|\
             have a look|take a closer look|gaze|stare|admire|smell|sniff|touch|feel|look around|survey|peek|exits|\
             ways",
        )],
        TAKE => &[(
            70,
            Verb::Take,
            "take|tak|get|grab|pick up|pocket|collect|carry|lift|snatch|steal|nab|swipe|retrieve|fetch|gather|scoop up|\
             scoop|haul|hoist|heave|shoulder|lug|loot|seize|claim|nick|help myself to|palm|stuff|tuck|bring|put|slip|\
             stick|stash|add|have|yoink|snag|pinch|filch",
        )],
        DROP => &[
            (80, Verb::Give, "give|giv|hand|hand over|offer|pass|present|donate|gift|lend|feed|slide|press|toss|throw"),
            (
                100,
                Verb::Drop,
                "drop|put down|set down|lay down|discard|leave|ditch|dump|abandon|get rid of|let go of|throw away|\
                 toss away|prop|set|lay|place|put",
            ),
            (110, Verb::Throw, "throw|hurl|toss|fling|chuck|lob"),
        ],
        GOLD => &[(
            90,
            Verb::Pay,
            "pay|tip|spend|bribe|flip|bet|wager|put|drop|leave|slip|slap|count|place|lay|flick|cast|plunk|fling|chuck",
        )],
        BUY => &[(120, Verb::Buy, "buy|purchase|pay for|redeem|order|get|take|have|by")],
        SELL => &[(130, Verb::Sell, "sell|pawn|trade|trade in")],
        EQUIP => &[(
            140,
            Verb::Simple(SimpleVerb::Equip),
            "equip|wield|wear|ready|draw|don|put on|switch to|change weapons to|change my weapon to|change weapon to|\
             switch weapons to|swap to|change to|switch|swap|unsheathe|unsling|take out|get out|pull out|strap on|\
             arm myself|hold|raise|brandish",
        )],
        UNEQUIP => &[(
            150,
            Verb::Simple(SimpleVerb::Unequip),
            "unequip|sheathe|sheath|stow|put away|take off|remove|doff|holster|unwield|shed|unstrap|unbuckle|lower|\
             sling",
        )],
        LIGHT => &[
            (160, Verb::Douse, "douse|extinguish|snuff|snuff out|put out|blow out|quench|turn off|switch off"),
            (
                170,
                Verb::Light,
                "light|lite|light up|ignite|set alight|get lit|get going|get burning|set fire to|set ablaze|kindle|\
                 relight|spark|spark up|fire up|turn on|switch on|burn|strike",
            ),
        ],
        ERASE => &[
            (
                180,
                Verb::Consume,
                "drink|eat|quaff|swallow|consume|gulp|gulp down|chug|down|swig|sip|imbibe|knock back|drain|devour|\
                 munch|nibble|uncork|take a swig|take a sip|take a bite|take a drink|heal|heal myself",
            ),
            (190, Verb::Consume, APPLY_VERBS),
            (
                200,
                Verb::Simple(SimpleVerb::Destroy),
                "destroy|smash|break|shatter|spill|pour out|pour away|pour|crush|tear up|snap|empty",
            ),
            (210, Verb::Use, "use|apply|activate|operate|insert|turn|put|fit"),
        ],
        ATTACK => &[
            (220, Verb::Shoot, "shoot|fire|loose|snipe|take a shot|make a ranged attack|let fly"),
            (
                230,
                Verb::Attack,
                "attack|melee attack|fight|kill|hit|strike|stab|slash|punch|kick|swing|slay|charge|lunge|cut|cut down|\
                 hack|chop|bash|smite|thrust|murder|assault|tackle|headbutt|slap|smack|whack|club|cleave|skewer|\
                 run through|go for|take a swing|make an attack|make a melee attack|roll to hit|roll to attack|finish|\
                 finish off|engage|behead|strangle|slice|jab|ambush|backstab|beat|beat up|knock out|smash|deck|clobber|\
                 clout|wallop|thump|shield bash|elbow|knee",
            ),
        ],
        CAST => &[(
            240,
            Verb::Cast,
            "cast|conjure|invoke|summon|unleash|blast|channel|chant|weave|launch|send|hurl|throw|fire|shoot|raise|go|\
             turn|become|put up|activate|make myself|lob|fling",
        )],
        TALK => &[(
            250,
            Verb::Talk,
            "talk|speak|chat|trade with|ask|question|greet|say|tell|inquire|enquire|hail|address|converse|interrogate|\
             hello|hi|thank|promise|swear|vow|reassure|comfort|apologise|apologize|show|list|give me|gimme|get|learn|\
             find out|introduce myself|strike up a conversation|have a word|whisper|shout|reply|answer|consult",
        )],
        REST => &[
            (260, Verb::Sleep, "sleep|go to sleep|go to bed|bed down|hit the hay|make camp|camp|turn in"),
            (
                270,
                Verb::Rest,
                "rest|nap|doze|take a rest|take a nap|take a break|take a breather|take a short rest|take a long rest|\
                 short rest|long rest|have a rest|do a long rest|do a short rest|have a long rest|have a short rest|\
                 have a nap|get some rest|get some sleep|lie down|recuperate|recover|meditate|relax|snooze|curl up",
            ),
        ],
        // The player reaches these through another verb, a question or an adventure's own phrases.
        CARRY | ARROWS | REVEAL | DO => &[],
        // The parser never produces these.
        NEW_ITEM | NEW_PERSON | NEW_WAY | FLAG | UNFLAG | COUNT | PUT | SWAY | TRACK | DISMISS => &[],
        ATTACKED_BY | HP | FP | AFFLICT | ADVENTURE_ENDED => &[],
    }
}

/// Verbs for consuming an item that can also target an NPC: "rub the salve on her".
pub const APPLY_VERBS: &str = "apply|rub|smear|dab|slather|inject";

/// Tried before every other verb class.
const LOCKPICKING_VERB: (Verb, &str) =
    (Verb::Check(Skill::Lockpicking), "lockpicking|lockpick|pick lock|pick the lock|pick|jimmy|jemmy");

/// Waiting, the other skill checks and the meta commands, which are tried last and in this order.
const VERBS_WITHOUT_WIRE_KEY: &[(Verb, &str)] = &[
    (Verb::Wait, "wait|z|linger|do nothing|pass time|pass the time|kill time|bide my time"),
    (
        Verb::Check(Skill::Stealth),
        "stealth|hide|sneak|creep|tiptoe|skulk|slink|slip past|slip by|slip away|blend in|blend|keep out of sight|lurk|\
         pickpocket|conceal myself",
    ),
    (
        Verb::Check(Skill::Perception),
        "perception|search|listen|scan|hunt|look for|check for|keep watch|keep an eye out|scout|eavesdrop|feel around|\
         grope|look around for",
    ),
    (
        Verb::Check(Skill::Investigation),
        "investigation|investigate|rummage|ransack|scour|comb|rifle|look for clues|poke around|scrutinize|scrutinise",
    ),
    (
        Verb::Check(Skill::Persuade),
        "persuade|persuasion|convince|charm|flatter|haggle|bargain|barter|negotiate|plead|beg|reason with|sweet talk|\
         win over|coax|talk down|calm|appeal to|flirt|urge",
    ),
    (
        Verb::Check(Skill::Deception),
        "deception|deceive|lie|tell a lie|bluff|trick|fool|pretend|con|mislead|feign|distract|fib|pose as|impersonate",
    ),
    (
        Verb::Check(Skill::Intimidate),
        "intimidate|intimidation|threaten|menace|bully|scare|frighten|stare down|loom|browbeat|cow",
    ),
    (Verb::Check(Skill::Insight), "insight|size up|sense motive|tell if|tell whether|get a read on|gauge|suss out"),
    (
        Verb::Check(Skill::Acrobatics),
        "acrobatics|vault|tumble|somersault|backflip|cartwheel|balance|squeeze|wriggle|do a backflip|do a flip|\
         handspring",
    ),
    (
        Verb::Check(Skill::Athletics),
        "athletics|force|force open|break down|break open|kick down|kick in|kick open|bash|ram|pry|prise|wrench|bend|\
         jump|leap|swim|shove|push|arm wrestle|challenge|wrestle|barge|break|smash",
    ),
    (Verb::Check(Skill::History), "history|recall|remember|think back|rack my brains|rack my brain|rack my memory"),
    (
        Verb::Check(Skill::Medicine),
        "medicine|bandage|treat|tend|diagnose|patch up|first aid|give first aid|bind|dress|stitch|splint",
    ),
    (
        Verb::Check(Skill::Survival),
        "survival|track|forage|hunt for food|hunt for game|go hunting|look for tracks|look for footprints|\
         search for tracks|search for footprints|check for tracks|navigate|read the land|follow the tracks|\
         follow the trail",
    ),
    (
        Verb::MetaCommand(MetaCommand::Inventory),
        "i|inv|inventory|check inventory|check my inventory|show inventory|show my inventory|check my pack|\
         open inventory",
    ),
    (
        Verb::MetaCommand(MetaCommand::Health),
        "health|hp|status|stats|diagnose|sheet|x me|x myself|examine me|examine myself|look at me|look at myself|\
         who am i",
    ),
    (Verb::MetaCommand(MetaCommand::Spells), "spells|spellbook|list spells|show spells"),
    (Verb::MetaCommand(MetaCommand::Time), "time|clock"),
    (Verb::MetaCommand(MetaCommand::Objectives), "objectives|objective|quest|quests|goals|goal|score"),
    (Verb::MetaCommand(MetaCommand::Journal), "journal|notes|recap|clues"),
    (Verb::MetaCommand(MetaCommand::Map), "map|places"),
    (Verb::MetaCommand(MetaCommand::Hint), "hint|hints|clue|stuck|give me a hint|get a hint|have a hint|need a hint"),
    (Verb::MetaCommand(MetaCommand::Help), "help|commands|instructions"),
];
