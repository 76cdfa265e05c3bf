//! A `tracing` subscriber that records what the library says.

use std::sync::{Arc, LazyLock, Mutex};

use tracing::span::{Attributes, Id, Record};
use tracing::{Dispatch, Event, Level, Metadata, Subscriber};

#[derive(Clone, Default)]
pub struct Heard {
    pub warnings: usize,
    pub spans: Vec<&'static str>,
}

/// Runs `work`, and returns the warnings and spans that it made on this thread.
pub fn listen(work: impl FnOnce()) -> Heard {
    // While only one subscriber exists, `tracing` lets whichever thread reaches a call site first decide
    // whether it is ever heard. A second one that always exists turns that shortcut off.
    static SECOND: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(Spy::default()));
    LazyLock::force(&SECOND);

    let spy = Spy::default();
    tracing::subscriber::with_default(spy.clone(), work);
    spy.0.lock().unwrap().clone()
}

#[derive(Clone, Default)]
struct Spy(Arc<Mutex<Heard>>);

impl Subscriber for Spy {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        self.0.lock().unwrap().spans.push(span.metadata().name());
        Id::from_u64(1)
    }

    fn event(&self, event: &Event<'_>) {
        self.0.lock().unwrap().warnings += usize::from(*event.metadata().level() == Level::WARN);
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
