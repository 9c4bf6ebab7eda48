//! The errors of file import.

const KINDS: &str = "an adventure, a saved game, a One Page Dungeon, a character card or a lorebook";

/// An error that is detected without converting the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("the file is larger than {} MB", byte_limit >> 20)]
    TooLarge { byte_limit: usize },
    #[error("the file is not UTF-8 text; save it again as UTF-8")]
    NotUtf8,
    #[error("the file is empty")]
    Empty,
    #[error("this picture is not a PNG, and has no card that can be read; download the card as PNG, CHARX or JSON")]
    NotPng,
    #[error("this is a web page or a drawing, not {KINDS}; use the raw file, or export it as JSON")]
    Markup,
    #[error("the file starts with a ``` fence; remove that line, and the last")]
    CodeFence,
    #[error("the file starts with a // comment, which neither JSON nor TOML allows")]
    Comment,
    #[error("this is not {KINDS}")]
    UnknownText,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the file is cut short: its JSON stops part of the way through")]
    TruncatedJson,
    #[error("the JSON is nested more than {0} levels deep")]
    JsonTooDeep(usize),
    #[error("the JSON is broken: {0}")]
    InvalidJson(String),
    #[error("this JSON is not {KINDS}")]
    UnknownJson,
    #[error("this PNG is damaged or cut short")]
    DamagedPng,
    #[error(
        "this PNG is only a picture, with no card in it; chat apps and editors strip the card, so download the original"
    )]
    PngWithoutCard,
    #[error("the card in this file is damaged")]
    DamagedCard,
    #[error("the card in this file is encrypted; export it again without a password")]
    EncryptedCard,
    #[error("the card in this file is larger than {} MB once decompressed", byte_limit >> 20)]
    CardTooLarge { byte_limit: usize },
    #[error("this zip archive is damaged or cut short")]
    DamagedZip,
    #[error("this zip archive has no `card.json`; unpack it, and import the files inside")]
    ZipWithoutCard,
    #[error("this zip archive is compressed with a method other than deflate; unpack it, and import its `card.json`")]
    UnsupportedCompression,
    #[error("this character card has no `name`")]
    MissingName,
    #[error("this file has macros nested more than {0} deep")]
    MacrosTooDeep(usize),
    #[error("the macros in this file expand to more than {} MB", byte_limit >> 20)]
    MacrosTooLarge { byte_limit: usize },
    #[error("this lorebook has {count} entries, and the limit is {limit}")]
    TooManyEntries { count: usize, limit: usize },
    /// Holds the lines of the summary, which say why.
    #[error("this lorebook has no usable entry. {0}")]
    EmptyLorebook(String),
    #[error(transparent)]
    Dungeon(#[from] DungeonError),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DungeonError {
    #[error("this dungeon is too large; {limit} rectangles, doors or notes is the most")]
    TooLarge { limit: usize },
    /// Holds the deserializer's message.
    #[error("this dungeon is damaged: {0}")]
    InvalidJson(String),
    #[error("this dungeon has no entrance: no door of type 3 leads into a room")]
    NoEntrance,
    /// Holds the first diagnostic of the generated adventure.
    #[error("this dungeon makes no adventure: {0}")]
    InvalidAdventure(String),
}

/// The page reports every failure as text.
impl From<FileError> for String {
    fn from(error: FileError) -> String {
        error.to_string()
    }
}
