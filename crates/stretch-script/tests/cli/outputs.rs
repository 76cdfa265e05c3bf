//! What the command writes: CSV, JUnit, the report, the schema and its help.

use super::*;

fn read(folder: &Path, file: &str) -> String {
    std::fs::read_to_string(folder.join(file)).unwrap()
}

/// The data of the report that `scene` gives, and the page's size in bytes.
fn report(name: &str, scene: &str) -> (Value, usize) {
    let folder = folder(name, &[("a.toml", scene)]);
    assert_eq!(stretch(&folder, "run a.toml --html a.html").stderr, "");
    let page = read(&folder, "a.html");
    let data = page.split("id=\"data\">").nth(1).unwrap().split("</script>").next().unwrap();
    (serde_json::from_str(data).unwrap(), page.len())
}

/// Of one figure in one frame, in hundredths of a percent.
fn strains(data: &Value, frame: usize, figure: usize) -> Vec<i64> {
    let list = data["frames"][frame][1][figure]["strains"].as_u64().unwrap() as usize;
    serde_json::from_value(data["lists"][list].clone()).unwrap()
}

#[test]
fn csv_has_every_quantity_at_every_step() {
    let folder = folder("csv", &[("a.toml", &format!("{WORLD}[[body]]\nname = 'stone'"))]);
    assert_eq!(stretch(&folder, "run a.toml --csv a.csv").status, 0);
    let text = read(&folder, "a.csv");
    let rows: Vec<Vec<_>> = text.lines().map(|row| row.split(',').collect()).collect();
    let cell = |row: usize, name| rows[row][rows[0].iter().position(|&it| it == name).unwrap()];

    assert!(rows.len() == 62 && rows.iter().all(|row| row.len() == rows[0].len()));
    assert_eq!([cell(1, "time"), cell(61, "time")], ["0.000000", "1.000000"]);
    assert_eq!([cell(1, "wire.length"), cell(61, "wire.length")], ["1", ""]);
    // Free fall: v = g·t.
    assert!((cell(61, "stone.velocity.y").parse::<f32>().unwrap() + 9.81).abs() < 1e-3);
}

#[test]
fn csv_keeps_names_as_text() {
    let folder = folder("csv-names", &[("a.toml", "duration = 0\n[[body]]\nname = '=é,\"b\"'")]);
    stretch(&folder, "run a.toml --csv a.csv");
    assert!(read(&folder, "a.csv").starts_with("time,\"'=é,\"\"b\"\".position.x\","));
}

#[test]
fn junit_tells_failures_from_bad_input_and_keeps_names_as_text() {
    let holds = format!("{WORLD}{HOLDS}");
    let fails = format!("{WORLD}{FAILS}").replace("bob", "<b>\\u0001");
    let files = [("a.toml", &*holds), ("b&c.toml", &fails), ("d.toml", "duration = true")];
    let folder = folder("junit", &files);
    assert_eq!(stretch(&folder, "test a.toml b&c.toml d.toml --junit out.xml").status, 2);
    let xml = read(&folder, "out.xml");
    for part in [
        r#"tests="3" failures="1" errors="1""#,
        r#"name="b&amp;c.toml""#,
        "<failure message=\"FAIL b&amp;c.toml:13: &lt;b&gt;\u{fffd}.position.y from 0 to 1 s",
        r#"<error message="d.toml:1: `duration` is true, but must be a number">"#,
    ] {
        assert!(xml.contains(part), "{xml} lacks {part}");
    }
}

#[test]
fn output_never_replaces_a_scene() {
    let folder = folder("overwrite", &[("a.toml", WORLD), ("b.toml", WORLD)]);
    for arguments in ["test --junit a.toml b.toml", "run b.toml --csv a.toml"] {
        assert_eq!(stretch(&folder, arguments).status, 2);
        assert_eq!(read(&folder, "a.toml"), WORLD);
    }
    let output = stretch(&folder, "run a.toml --csv missing/a.csv");
    assert!(output.status == 2 && output.stderr.contains("missing/a.csv: "));
}

#[test]
fn filters_pick_scenes_by_path() {
    let holds = format!("{WORLD}{HOLDS}");
    let folder = folder("filter", &["Rope.TOML", "net.toml", "sail.toml"].map(|it| (it, &*holds)));
    assert!(stretch(&folder, "test . --filter rope").stdout.ends_with("\n1 passed, 0 failed\n"));
    assert!(stretch(&folder, "test . -f rope -f NET").stdout.ends_with("\n2 passed, 0 failed\n"));
    let output = stretch(&folder, "test . -f rope -f flag");
    assert!(output.status == 2 && output.stderr.contains("\"flag\""));
}

#[test]
fn help_has_examples() {
    for arguments in ["--help", "run --help", "test --help"] {
        assert!(stretch(Path::new("."), arguments).stdout.contains("Examples:\n  stretch "));
    }
}

/// The least value that `schema` allows, or with `full`, one that has every key.
fn example(schema: &Value, full: bool) -> Value {
    let first = [&schema["const"], &schema["enum"][0]].into_iter().find(|it| !it.is_null());
    match schema["type"].as_str() {
        Some("number" | "integer") => 1.into(),
        Some("boolean") => true.into(),
        Some("string") => "a".into(),
        Some("array") => vec![example(&schema["items"], full)].into(),
        Some(_) => {
            let required = schema["required"].as_array().unwrap();
            (schema["properties"].as_object().unwrap().iter())
                .filter(|(key, _)| full || required.contains(&key.as_str().into()))
                .take(schema["maxProperties"].as_u64().map_or(usize::MAX, |most| most as usize))
                .map(|(key, schema)| (key.clone(), example(schema, full)))
                .collect()
        }
        None => first.cloned().unwrap_or_else(|| example(&schema["anyOf"][0], full)),
    }
}

#[test]
fn the_schema_agrees_with_the_reader() {
    let mut schema: Value =
        serde_json::from_str(&stretch(Path::new("."), "schema").stdout).unwrap();
    let commands = schema["properties"].as_object_mut().unwrap().remove("command").unwrap();
    let parse = |scene: Value| stretch_script::Scene::parse(&toml::to_string(&scene).unwrap());
    for full in [false, true] {
        for (key, table) in schema["properties"].as_object().unwrap() {
            let scene = serde_json::json!({ "duration": 1, key: example(table, full) });
            assert_eq!(parse(scene).err(), None, "{key}");
        }
        for command in commands["items"]["oneOf"].as_array().unwrap() {
            let scene = serde_json::json!({ "duration": 1, "command": [example(command, full)] });
            assert_eq!(parse(scene).unwrap().start().err(), None, "{command}");
        }
    }
}

#[test]
fn the_report_has_events_strains_and_plots() {
    let spring = WORLD.replace("break_force = 5", "stiffness = 20\nbreak_strain = 0.5");
    let (data, _) = report("report", &format!("{spring}{FAILS}"));
    assert!(data["events"][0][1].as_str().unwrap().contains("stretch:break"));
    // At 0.2 s, a mass on a spring has dropped by (g/ω²)(1 − cos ωt) = 0.18 m, less a little damping.
    assert!((1500..1900).contains(&strains(&data, 6, 1)[0]));
    let plot = &data["checks"][0]["plot"];
    assert_eq!(plot["band"], serde_json::json!([-2.0, null]));
    assert_eq!(plot["columns"][0], serde_json::json!([-1.0, -1.0]));
}

/// Each part of what hangs is stretched by the weight below it.
#[test]
fn the_report_has_the_strain_of_each_segment_and_particle() {
    let scene = "duration = 3
        [[rope]]
        from = [0, 0, 0]\nto = [0, -1, 0]\nfix_from = true\nsegments = 4
        mass = 4\nyoungs_modulus = 981\narea = 1\ndamping = 100
        [[cloth]]
        nu = 2\nnv = 3\nspacing = 0.5\npinned = 'top'
        mass = 1\nstretch_stiffness = 196.2\nshear_stiffness = 0\ndamping = 10";
    let (data, _) = report("strains", scene);
    let assert_near = |found: &[i64], expected: &[i64], tolerance| {
        let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
        assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
    };
    // 3.5, 2.5, 1.5 and 0.5 kg on E·A = 981 N.
    assert_near(&strains(&data, 90, 0), &[350, 250, 150, 50], 3);
    // ¾ and ¼ of a kilogram on 0.5 m · 196.2 N/m. The middle row shows the more stretched.
    let rows = Vec::from_iter(strains(&data, 90, 1).chunks(2).map(|row| (row[0] + row[1]) / 2));
    assert_near(&rows, &[750, 750, 250], 30);
}

#[test]
fn the_report_of_a_long_run_is_thinned_out() {
    let scene = WORLD.replace("duration = 1", "duration = 400").replace("break_force = 5", "");
    let scene = scene.replace("shape", "can_sleep = false\nvelocity = [1, 0, 0]\nshape");
    let (data, bytes) = report("long", &(scene + &FAILS.replace("[0, 1]", "[0, 400]")));
    assert!(data["checks"][0]["plot"]["columns"].as_array().unwrap().len() <= 300);
    assert!(data["frames"].as_array().unwrap().last().unwrap()[0].as_f64().unwrap() > 399.0);
    assert!(bytes < 20 << 20, "{bytes}");
}
