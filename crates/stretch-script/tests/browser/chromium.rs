//! Headless Chromium, driven over the DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// The protocol runs on the descriptors 3 and 4, which the shell takes from stdin and stdout.
const LAUNCH: &str = r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe";

/// A browser with one tab, which is offline and 1000 × 700 pixels.
pub struct Chromium {
    process: Child,
    messages: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// Every address that the tab has asked for.
    pub requests: Vec<String>,
    /// Every exception, and every line of the console.
    pub troubles: Vec<Value>,
}

impl Chromium {
    /// Starts one whose profile and log are in `folder`, which this user has just made.
    pub fn start(folder: &Path) -> Self {
        let is_root = folder.metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS.split_whitespace())
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(folder.join("chromium.log")).unwrap())
            .spawn()
            .unwrap();
        let messages = BufReader::new(process.stdout.take().unwrap());
        let (session, calls, requests, troubles) = Default::default();
        let mut browser = Self { process, messages, session, calls, requests, troubles };
        browser.open_tab();
        browser
    }

    fn open_tab(&mut self) {
        let tab = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        self.session = Some(self.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        let offline = json!({ "offline": true, "latency": 0, "downloadThroughput": 0, "uploadThroughput": 0 });
        self.call("Network.emulateNetworkConditions", offline);
        let screen =
            json!({ "width": 1000, "height": 700, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Goes to `address`, and waits until it has loaded.
    pub fn visit(&mut self, address: &str) {
        self.call("Page.navigate", json!({ "url": address }));
        self.wait_for("location.protocol === 'file:' && document.readyState === 'complete'");
    }

    /// The value of a JavaScript expression, in which `$` finds an element and `$$` all of them.
    pub fn eval(&mut self, expression: &str) -> Value {
        let options = json!({
            "expression": expression,
            "returnByValue": true,
            "awaitPromise": true,
            "includeCommandLineAPI": true,
        });
        let mut answer = self.call("Runtime.evaluate", options);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn number(&mut self, expression: &str) -> f64 {
        self.eval(&format!("Number({expression})")).as_f64().expect(expression)
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        for _ in 0..1200 {
            if self.eval(condition) == true {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        panic!("in a minute, it never held that {condition}: {:?}", self.troubles);
    }

    /// Presses the mouse at one point of an element and lets go at another, as shares of its size.
    pub fn drag(&mut self, selector: &str, from: [f64; 2], to: [f64; 2]) {
        self.mouse("mouseMoved", selector, from, json!({}));
        for (kind, at, held) in
            [("mousePressed", from, 1), ("mouseMoved", to, 1), ("mouseReleased", to, 0)]
        {
            self.mouse(
                kind,
                selector,
                at,
                json!({ "button": "left", "buttons": held, "clickCount": 1 }),
            );
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.drag(selector, [0.5; 2], [0.5; 2]);
    }

    pub fn scroll(&mut self, selector: &str, pixels: f64) {
        self.mouse("mouseWheel", selector, [0.5; 2], json!({ "deltaX": 0, "deltaY": pixels }));
    }

    fn mouse(&mut self, kind: &str, selector: &str, [x, y]: [f64; 2], mut event: Value) {
        let frame = self.eval(&format!("$('{selector}').getBoundingClientRect().toJSON()"));
        let get = |key| frame[key].as_f64().unwrap();
        event["type"] = kind.into();
        event["x"] = (get("x") + x * get("width")).round().into();
        event["y"] = (get("y") + y * get("height")).round().into();
        self.call("Input.dispatchMouseEvent", event);
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        // If the browser has gone, the read says so.
        let _ = write!(self.process.stdin.as_ref().unwrap(), "{request}\0");
        loop {
            let mut message = self.read();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.note(message);
        }
    }

    fn read(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.messages.read_until(0, &mut bytes).unwrap();
        assert!(bytes.pop() == Some(0), "Chromium has gone; put it on PATH, or set CHROMIUM");
        serde_json::from_slice(&bytes).unwrap()
    }

    fn note(&mut self, event: Value) {
        match event["method"].as_str().unwrap_or_default() {
            "Network.requestWillBeSent" => {
                self.requests.push(event["params"]["request"]["url"].as_str().unwrap().into())
            }
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded" => {
                self.troubles.push(event)
            }
            _ => {}
        }
    }
}

impl Drop for Chromium {
    /// The browser quits when its pipe closes, which `wait` sees to.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
