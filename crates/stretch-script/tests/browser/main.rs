//! The HTML report, used with a mouse in a browser. These need Chromium, so they are run apart:
//! `cargo test -p stretch-script --test browser -- --ignored`.
#![cfg(unix)]

mod chromium;

use std::path::Path;

use chromium::Chromium;
use serde_json::json;
use stretch_script::Scene;

/// It would run a script, fetch a picture or end the page's data, if it were taken for markup.
const HOSTILE: &str = "</script><img src=gone.png onerror=console.error(1)><!-- & /*DATA*/ \"é";

/// A wire that breaks after about half a second, a rope that its own weight stretches, and a cloth. `Z`
/// stands for a third coordinate.
const SCENE: &str = r#"
duration = 2
body = [{ name = "bob", position = [0, -1 Z], shape = { ball = 0.2 }, damping = 2 }]
link = [{ name = 'HOSTILE', anchor_a = [0, 0 Z], b = "bob", stiffness = 10, break_strain = 0.7 }]
cloth = [{ nu = 6, nv = 6, spacing = 0.2, origin = [2, 0 Z], pinned = "top" }]
expect = [
  { value = "bob.position.y", during = [0, 0.2], min = -1.5, max = -0.9 },
  { value = 'HOSTILE.strain', during = [0, 1], max = 0.1 },
  { event = "stretch:break", count = 1 },
]
[[rope]]
from = [1, 0 Z]
to = [1, -2 Z]
fix_from = true
mass = 4
youngs_modulus = 100
area = 1
"#;

const TIME: &str = "$('[type=range]').value";
const PICTURE: &str = "$('canvas').toDataURL()";
/// The colour of each pixel that is drawn, as one number.
const COLOURS: &str = "((canvas, { width, height } = canvas) => {
    const copy = new OffscreenCanvas(width, height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    return new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer).filter(Boolean);
})($('canvas'))";

#[test]
#[ignore = "needs Chromium"]
fn the_report_works_in_2d() {
    use_report(2);
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_works_in_3d() {
    use_report(3);
}

fn use_report(dim: usize) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("browser-{dim}d"));
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    let text = SCENE.replace(" Z", if dim == 3 { ", 0" } else { "" }).replace("HOSTILE", HOSTILE);
    let (report, replay) = Scene::parse(&format!("dim = {dim}{text}")).unwrap().record().unwrap();
    std::fs::write(folder.join("report.html"), replay.to_html()).unwrap();

    let page = &mut Chromium::start(&folder);
    page.visit(&format!("file://{}", folder.join("report.html").display()));
    it_plays_and_pauses(page);
    it_scrubs(page);
    it_colours_by_strain(page);
    a_mark_leads_to_its_event(page, report.events[0].time);
    each_expectation_has_a_plot(page);
    names_stay_text(page);
    a_drag_orbits_or_pans(page, dim);
    the_wheel_zooms(page);

    assert!(page.troubles.is_empty(), "{:#?}", page.troubles);
    let requests = &page.requests;
    assert!(requests.len() == 1 && requests[0].ends_with("report.html"), "{requests:?}");
}

fn drawn_pixels(page: &mut Chromium) -> f64 {
    page.number(&format!("{COLOURS}.length"))
}

fn it_plays_and_pauses(page: &mut Chromium) {
    for _ in 0..2 {
        let time = page.number(TIME);
        page.wait_for(&format!("Math.abs({TIME} - {time}) > 0.1"));
        page.click("#play");
        let paused = page.number(TIME);
        page.eval("new Promise((done) => setTimeout(() => requestAnimationFrame(done), 200))");
        assert_eq!(page.number(TIME), paused);
        assert_eq!(page.eval("$('#play').textContent"), "Play");
        page.click("#play");
    }
}

fn it_scrubs(page: &mut Chromium) {
    let [start, middle, again] = [[0.9, 0.0], [0.1, 0.5], [0.3, 0.0]].map(|[from, to]| {
        page.drag("[type=range]", [from, 0.5], [to, 0.5]);
        assert!((page.number(TIME) - 2.0 * to).abs() < 0.02);
        page.eval(PICTURE)
    });
    assert!(start != middle && start == again);
    assert_eq!(page.eval("$('output').textContent"), "0.00 s");
    assert!(drawn_pixels(page) > 1000.0);
}

/// The rope's strain falls from top to bottom, so each of its 32 segments has a colour of its own.
fn it_colours_by_strain(page: &mut Chromium) {
    page.click("[type=range]");
    let colours = format!("new Set({COLOURS}).size");
    let plain = page.number(&colours);
    page.click("[type=checkbox]");
    assert!(page.number(&colours) > plain + 24.0);
    assert_eq!(page.eval("$('#legend').checkVisibility()"), true);
}

fn a_mark_leads_to_its_event(page: &mut Chromium, time: f64) {
    assert_eq!(page.number("$$('.event').length"), 1.0);
    let place = page.number("$('.event').offsetLeft / $('#events').clientWidth");
    assert!((2.0 * place - time).abs() < 0.02, "{place}");
    page.click(".event");
    assert!((page.number(TIME) - time).abs() < 1e-6);
}

fn each_expectation_has_a_plot(page: &mut Chromium) {
    assert_eq!(
        page.eval("$$('figure').map((it) => it.className)"),
        json!(["failed", "passed", "passed"])
    );
    // Whether the course is inside the band at its left edge, and at its right.
    let inside = page.eval(
        "$$('figure svg').map((svg) => {
            const [band, path] = [svg.querySelector('.band').getBBox(), svg.querySelector('path')];
            const points = Array.from({ length: 999 }, (_, i) => path.getPointAtLength(i * path.getTotalLength() / 998));
            const checked = points.filter(({ x }) => x >= band.x && x <= band.x + band.width);
            return [checked[0], checked.at(-1)].map(({ y }) => y >= band.y && y <= band.y + band.height);
        })",
    );
    assert_eq!(inside, json!([[true, false], [true, true], [false, true]]));
    let cursor = page.number("$('figure line').transform.baseVal[0].matrix.e / 300");
    assert!((2.0 * cursor - page.number(TIME)).abs() < 0.03);
}

fn names_stay_text(page: &mut Chromium) {
    for text in ["$('pre').textContent", "$('figcaption').textContent", "$('.event').title"] {
        assert!(page.eval(text).as_str().unwrap().contains(HOSTILE), "{text}");
    }
    assert_eq!(page.eval("[$$('img').length, $$('script').length]"), json!([0, 3]));
}

/// A pan moves the picture. An orbit turns the cloth edge on, so that less is drawn.
fn a_drag_orbits_or_pans(page: &mut Chromium, dim: usize) {
    let (picture, pixels) = (page.eval(PICTURE), drawn_pixels(page));
    page.drag("canvas", [0.5, 0.5], [if dim == 3 { 0.15 } else { 0.51 }, 0.5]);
    let share = drawn_pixels(page) / pixels;
    assert!(page.eval(PICTURE) != picture);
    assert!(if dim == 3 { share < 0.5 } else { (share - 1.0).abs() < 0.02 }, "{share}");
}

fn the_wheel_zooms(page: &mut Chromium) {
    let pixels = drawn_pixels(page);
    page.scroll("canvas", 600.0);
    page.wait_for(&format!("{COLOURS}.length < 0.6 * {pixels}"));
}
