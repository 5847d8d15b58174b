use glam::Vec2;

use super::run;
use crate::content::lab::{code, kit};
use crate::lab::heist::Errand;
use crate::lab::{LAST_TICK, Order, Recipe, Run, Setting};
use crate::think::Kind;

/// A run of each scene in which orders were given along the way.
fn eventful(scene: Setting) -> Run {
    let mut run = run(scene, 5, []);
    let orders = [
        (0, Order::Brain(Kind::Goap)),
        (0, Order::Level("hunger".into(), 70.0)),
        (37, Order::FightCost(3)),
        (37, Order::FightCost(15)),
        (150, Order::Press("play".into())),
        (200, Order::Need("thirst".into(), true)),
        (200, Order::Patrol([Vec2::new(3.0, 9.0), Vec2::new(5.0, 4.0)])),
        (260, Order::Play(true)),
        (261, Order::Hero(Errand::Run(Vec2::new(9.0, 5.0)))),
        (410, Order::Brain(Kind::Tree)),
        (410, Order::Brain(Kind::Utility)),
        (555, Order::Brake(false)),
    ];
    for (tick, order) in orders {
        run.seek(tick);
        run.order(order).unwrap();
    }
    run.seek(900);
    run
}

fn hash(run: &Run) -> String {
    run.scene().state_hash()
}

#[test]
fn rewinding_and_playing_on_gives_the_same_hash() {
    for scene in Setting::ALL {
        let mut run = eventful(scene);
        let end = hash(&run);
        for back in [899, 0, 410, 200, 36, 601] {
            run.seek(back);
            assert_ne!(hash(&run), end);
            (back..=900).for_each(|tick| run.seek(tick));
            assert_eq!(hash(&run), end, "{scene:?} from {back}");
        }
        assert_ne!(
            hash(&Run::new(&kit().unwrap(), &Recipe { tick: 900, ..Recipe::new(scene, 5) }).unwrap()),
            end
        );
    }
}

#[test]
fn an_order_in_the_past_starts_another_future() {
    let mut run = eventful(Setting::Pet);
    run.seek(100);
    run.order(Order::Press("feed".into())).unwrap();
    assert_eq!((run.recipe().orders.last().unwrap().0, run.marks().len()), (100, 100));
    run.seek(900);
    assert_eq!(hash(&run), hash(&Run::new(&kit().unwrap(), run.recipe()).unwrap()));
}

#[test]
fn a_share_code_opens_the_same_run_however_it_was_pasted() {
    let kit = kit().unwrap();
    for scene in Setting::ALL {
        let run = eventful(scene);
        let code = code::share(&kit, run.recipe());
        for pasted in [code.clone(), format!("\u{feff} \"{}\r\n  {}\"\n", &code[..40], &code[40..])] {
            let opened = code::open(&kit, &pasted).unwrap();
            assert_eq!(
                (hash(&opened.run), opened.run.recipe(), opened.warning),
                (hash(&run), run.recipe(), None)
            );
        }
    }
}

#[test]
fn the_sample_of_format_1_opens_at_its_set_up_with_a_warning() {
    let opened =
        code::open(&kit().unwrap(), include_str!("../../../../../../tests/formats/1.share.txt")).unwrap();
    let Recipe { scene, seed, brain, orders, tick } = opened.run.recipe();
    assert_eq!((*scene, *seed, *brain, *tick, orders.len()), (Setting::Survivor, 7, Kind::Goap, 0, 16));
    assert!(opened.warning.unwrap().contains("another version"));
}

#[test]
fn a_damaged_or_oversized_code_gets_a_clear_error() {
    let kit = kit().unwrap();
    let cause = |code: &str| code::open(&kit, code).err().expect("it opened").cause().to_owned();
    let good = code::share(&kit, eventful(Setting::Pet).recipe());
    for place in "akimbo-lab-1-".len()..good.len() {
        let other = if &good[place..=place] == "A" { "B" } else { "A" };
        assert!(cause(&[&good[..place], other, &good[place + 1..]].concat()).contains("damaged"));
        assert!(cause(&good[..place]).contains("damaged"));
    }
    let with = |rest: &str| {
        code::pack(
            format!(r#"{{"version":"{}","run":{{"scene":"heist","seed":1,{rest}}}}}"#, kit.version)
                .as_bytes(),
        )
    };
    let cases = [
        (String::new(), "not a share code"),
        ("héllo".to_owned(), "not a share code"),
        (good.replacen("-1-", "-2-", 1), "has format 2"),
        (good.repeat(2000), "too large"),
        (code::pack(&vec![b' '; 3_000_000]), "too large"),
        (with(&format!(r#""tick":{}"#, LAST_TICK + 1)), "lasts at most"),
        (with(r#""orders":[[0,{"hero":{"walk":[1e39,0]}}]]"#), "out of range"),
        (with(r#""orders":[[5,{"play":true}],[2,{"play":false}]]"#), "out of order"),
        (with(r#""orders":[[0,{"dance":1}]]"#), "damaged"),
        (with(&format!(r#""orders":[{}]"#, [r#"[0,{"play":true}]"#; 5001].join(","))), "at most 5000"),
    ];
    for (code, words) in cases {
        assert!(cause(&code).contains(words), "{} lacks {words}", cause(&code));
    }
}

#[test]
fn every_challenge_has_a_right_answer_and_a_wrong_one() {
    let kit = kit().unwrap();
    assert!(kit.challenges.len() >= 6);
    for challenge in &kit.challenges {
        let findings = challenge.judge(&kit).unwrap();
        let right = findings.iter().filter(|finding| finding.is_right).count();
        assert!(0 < right && right < findings.len(), "{}: {findings:?}", challenge.title);
    }
}
