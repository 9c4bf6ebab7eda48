//! Plays one turn against each kind of server failure, in each API format, directly and through `serve`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rushlight::cli::{LlmClient, llm_client};
use rushlight::game::{Game, Setup};
use rushlight::gm::{GameMaster, GameMasterMode, NarratorConfig, PlayerInput};
use rushlight::llm::{ApiFormat, Connection, LlmErrorKind, Request};
use rushlight::narration::PassageKind;

use crate::mock_server::{MockResponse, MockServer};
use crate::session_driver::SessionDriver;
use crate::{PROVIDER_IDS, ResponseEncoder, get_provider};

const PROSE: &str = "The iron is cold.";

struct Case {
    name: &'static str,
    responses: Vec<MockResponse>,
    /// The delay in milliseconds before each retry, and the final error if every attempt failed.
    expected: (Vec<u32>, Option<LlmErrorKind>),
}

fn list_cases(api_format: ApiFormat) -> Vec<Case> {
    let encoder = ResponseEncoder(api_format);
    let succeed = || MockResponse::new(200, encoder.encode_response(&format!("{PROSE} {{\"TIME\": 0}}")));
    let error = |status, message| MockResponse::new(status, encoder.encode_error(message));
    let rate_limit =
        |seconds: u32| MockResponse { header: format!("retry-after: {seconds}\r\n"), ..error(429, "Slow down") };
    let stall = |status, body: String| MockResponse { should_stall: true, ..MockResponse::new(status, body) };
    let empty =
        if api_format == ApiFormat::Plain { (vec![], Some(LlmErrorKind::ContextOverflow)) } else { (vec![400], None) };
    // Plain text has no finish reason to wait for.
    let unfinished =
        if api_format == ApiFormat::Plain { ("The iron is cold. {}", vec![]) } else { ("The wrong", vec![400]) };
    let case = |name, responses, expected| Case { name, responses, expected };
    vec![
        case("success", vec![succeed()], (vec![], None)),
        case("401", vec![error(401, "Wrong key: sk-secret"), succeed()], (vec![], Some(LlmErrorKind::InvalidKey))),
        case("402", vec![error(402, "Pay up"), succeed()], (vec![], Some(LlmErrorKind::NoCredit))),
        case("404", vec![error(404, "Not here"), succeed()], (vec![], Some(LlmErrorKind::UnknownModel))),
        case(
            "overflow",
            vec![error(400, "maximum context length is 2048"), succeed()],
            (vec![], Some(LlmErrorKind::ContextOverflow)),
        ),
        case(
            "429 for billing",
            vec![error(429, "insufficient_quota"), succeed()],
            (vec![], Some(LlmErrorKind::NoCredit)),
        ),
        case("429 with a short delay", vec![rate_limit(3), succeed()], (vec![3000], None)),
        case("429 with a long delay", vec![rate_limit(50), succeed()], (vec![], Some(LlmErrorKind::Busy))),
        case("529 twice", vec![error(529, "Overloaded"), error(529, "Overloaded"), succeed()], (vec![400, 1600], None)),
        case(
            "500 on every attempt",
            vec![MockResponse::new(500, "<html>")],
            (vec![400, 1600], Some(LlmErrorKind::Busy)),
        ),
        case(
            "an error under 200",
            vec![MockResponse::new(200, encoder.encode_stream_error("Overloaded")), succeed()],
            (vec![400], None),
        ),
        case("an empty 200", vec![MockResponse::new(200, ""), succeed()], empty),
        case(
            "no finish",
            vec![MockResponse::new(200, encoder.encode_text(unfinished.0)), succeed()],
            (unfinished.1, None),
        ),
        case(
            "truncated text",
            vec![MockResponse::new(200, encoder.encode_text("The") + &encoder.encode_end(true)), succeed()],
            (vec![0], None),
        ),
        case(
            "only reasoning",
            vec![MockResponse::new(200, encoder.encode_reasoning() + &encoder.encode_end(true)), succeed()],
            (vec![0], None),
        ),
        case("a closed connection", vec![MockResponse::default(), succeed()], (vec![400], None)),
        case("no first byte", vec![stall(0, String::new()), succeed()], (vec![400], None)),
        case(
            "a stall",
            vec![stall(200, encoder.encode_text("The wrong") + &encoder.encode_keep_alive()), succeed()],
            (vec![400], None),
        ),
    ]
}

/// Retry delays are recorded and then skipped.
async fn run_case(client: &LlmClient, case: &Case, server: &MockServer) {
    let setup = Setup { adventure: include_str!("../fixtures/salt-mill.toml").into(), ..Setup::default() };
    let mut master = GameMaster::new(Game::new(setup).unwrap(), GameMasterMode::Full, false);
    master.set_narrator(NarratorConfig {
        api_format: client.get_api_format(),
        ..NarratorConfig::from_mode(GameMasterMode::Full)
    });
    let (mut next_request, mut delays_ms) = (master.start_turn(PlayerInput::Text("take the key".into())), Vec::new());
    while let Some(request) = next_request {
        delays_ms.push(request.delay_ms);
        let result =
            client.stream_response(&Request { delay_ms: 0, ..request }, |bytes| master.receive_chunk(bytes)).await;
        next_request = master.finish_request(result);
    }
    let (name, game) = ((case.name, client.get_api_format()), master.get_game());
    assert_eq!((delays_ms[1..].to_vec(), master.get_last_error().map(|error| error.kind)), case.expected, "{name:?}");
    let model_texts: Vec<&str> = game
        .get_latest_turn()
        .iter_visible_passages()
        .filter(|passage| passage.voice == PassageKind::Model)
        .map(|passage| &*passage.text)
        .collect();
    assert_eq!(model_texts, if master.get_last_error().is_some() { vec![] } else { vec![PROSE] }, "{name:?}");
    assert!(
        game.get_world().find_carried_item_location(&"iron_key".into()).is_some()
            && !game.get_latest_turn().join_narration().is_empty(),
        "{name:?}"
    );
    assert!(
        !format!("{:?}", master.get_last_error()).contains("sk-secret")
            && server.requests.lock().unwrap().len() == delays_ms.len()
    );
    assert!(master.get_last_error().is_some() || game.get_total_tokens().sent >= 11, "{name:?}");
}

/// Only a case that must time out gets a short timeout.
fn create_client(connection: Connection, case: &Case) -> LlmClient {
    let timeout = Some(if case.responses[0].should_stall { 2 } else { 25 });
    llm_client::ModelOptions { timeout, ..Default::default() }.create_client(connection).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_failure_is_handled_on_a_direct_connection() {
    let mut turns = tokio::task::JoinSet::new();
    for (provider, case) in PROVIDER_IDS
        .map(get_provider)
        .into_iter()
        .flat_map(|provider| list_cases(provider.api_format).into_iter().map(move |case| (provider, case)))
    {
        turns.spawn(async move {
            let server = MockServer::start_server(case.responses.clone()).await;
            run_case(
                &create_client(Connection::new(provider, &server.url, "sk-secret", "m").unwrap(), &case),
                &case,
                &server,
            )
            .await;
        });
    }
    turns.join_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_failure_is_handled_through_the_proxy() {
    struct Server(std::process::Child);
    impl Drop for Server {
        fn drop(&mut self) {
            self.0.kill().and_then(|()| self.0.wait()).unwrap();
        }
    }
    for (id, case) in PROVIDER_IDS
        .into_iter()
        .flat_map(|id| list_cases(get_provider(id).api_format).into_iter().map(move |case| (id, case)))
    {
        // The first request is the one with which `serve` verifies its key.
        let verification = MockResponse::new(200, ResponseEncoder(get_provider(id).api_format).encode_response("OK."));
        let server = MockServer::start_server([vec![verification], case.responses.clone()].concat()).await;
        let mut serve = Command::new(env!("CARGO_BIN_EXE_rushlight"));
        serve.args([
            "serve",
            "--port",
            "0",
            "--site",
            ".",
            "--provider",
            id,
            "--model",
            "m",
            "--upstream",
            &server.url,
        ]);
        let mut proxy = Server(
            serve.env("RUSHLIGHT_API_KEY", "sk-secret").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
        );
        let mut lines = BufReader::new(proxy.0.stdout.take().unwrap()).lines();
        let endpoint = format!("{}api/chat", lines.next().unwrap().unwrap().rsplit(' ').next().unwrap());
        server.requests.lock().unwrap().clear();
        run_case(&create_client(Connection::from_proxy_endpoint(&endpoint, "", false), &case), &case, &server).await;
    }
}

#[tokio::test]
async fn a_key_does_not_follow_a_redirect() {
    let redirect_target = MockServer::start_server(vec![MockResponse::new(200, "")]).await;
    let server = MockServer::start_server(vec![MockResponse {
        header: format!("location: {}\r\n", redirect_target.url),
        ..MockResponse::new(307, "")
    }])
    .await;
    let case = Case {
        name: "a redirect",
        responses: vec![MockResponse::default()],
        expected: (vec![], Some(LlmErrorKind::Refused)),
    };
    run_case(
        &create_client(Connection::new(get_provider("anthropic"), &server.url, "sk-secret", "m").unwrap(), &case),
        &case,
        &server,
    )
    .await;
    assert!(redirect_target.requests.lock().unwrap().is_empty());
}
