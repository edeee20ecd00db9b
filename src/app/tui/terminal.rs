//! Takes the terminal over, and gives it back however the process ends.

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use crossterm::terminal::{self, BeginSynchronizedUpdate, EndSynchronizedUpdate};
use crossterm::{cursor, event, execute, queue};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::tasks::{Event, Input};

/// Enough to write a whole frame at once.
const BUFFER_BYTES: usize = 1 << 18;

static TAKEN: AtomicBool = AtomicBool::new(false);

type Canvas = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

pub struct Terminal {
    canvas: Canvas,
    coloured: bool,
    handled: Sender<()>,
}

impl Terminal {
    /// Sends one input to `events`, and another after each [`Terminal::read_on`].
    pub fn open(events: Sender<Event>) -> io::Result<Self> {
        let coloured = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        crossterm::style::force_color_output(true);
        restore_on_panic();
        #[cfg(unix)]
        restore_on_signals()?;
        let (handled, wait_until_handled) = channel();
        let terminal = Self { canvas: canvas()?, coloured, handled };
        take()?;
        // The first poll starts listening for resizes, and one must not slip in after the first frame.
        event::poll(Duration::ZERO)?;
        // Waiting for each input to be handled leaves the keyboard to an editor that the input opens.
        std::thread::spawn(
            move || {
                while events.send(Event::Input(read())).is_ok() && wait_until_handled.recv().is_ok() {}
            },
        );
        Ok(terminal)
    }

    pub fn read_on(&self) {
        self.handled.send(()).ok();
    }

    pub fn area(&self) -> io::Result<Rect> {
        self.canvas.size().map(Rect::from)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        queue!(self.canvas.backend_mut(), BeginSynchronizedUpdate)?;
        self.canvas.draw(|frame| {
            draw(frame);
            if !self.coloured {
                frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
            }
        })?;
        execute!(self.canvas.backend_mut(), EndSynchronizedUpdate)
    }

    /// Makes the next frame draw every cell.
    pub fn repaint(&mut self) -> io::Result<()> {
        self.canvas = canvas()?;
        execute!(io::stdout(), terminal::Clear(terminal::ClearType::All))
    }

    /// Gives the terminal back while `borrower` runs.
    pub fn lend<T>(&mut self, borrower: impl FnOnce() -> T) -> io::Result<T> {
        restore();
        let result = borrower();
        take()?;
        self.repaint()?;
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn canvas() -> io::Result<Canvas> {
    Canvas::new(CrosstermBackend::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout())))
}

fn read() -> io::Result<Input> {
    Ok(Input { event: event::read()?, more: event::poll(Duration::ZERO)? })
}

fn take() -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(stdout, terminal::EnterAlternateScreen, event::EnableMouseCapture)?;
    // Pasted text would run as keys otherwise. Old Windows consoles lack this.
    execute!(stdout, event::EnableBracketedPaste).ok();
    Ok(())
}

/// Failures are passed over: the terminal may be gone, and each remaining step is still worth trying.
fn restore() {
    let mut stdout = io::stdout().lock();
    if TAKEN.swap(false, Ordering::SeqCst) {
        execute!(stdout, event::DisableBracketedPaste).ok();
        execute!(stdout, event::DisableMouseCapture).ok();
        terminal::disable_raw_mode().ok();
        execute!(stdout, terminal::LeaveAlternateScreen, cursor::Show, EndSynchronizedUpdate).ok();
    }
}

/// A panic on any thread ends the process, with its message on the ordinary screen.
fn restore_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _no_more_frames = io::stdout().lock();
        restore();
        report(panic);
        std::process::exit(101);
    }));
}

#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _no_more_frames = io::stdout().lock();
            // Ctrl-C in an editor is meant for the editor.
            if signal != SIGINT || TAKEN.load(Ordering::SeqCst) {
                restore();
                signal_hook::low_level::emulate_default_handler(signal).ok();
            }
        }
    });
    Ok(())
}

/// Stops the process until its shell continues it, where the system has job control.
pub fn suspend() {
    #[cfg(unix)]
    signal_hook::low_level::raise(signal_hook::consts::SIGTSTP).ok();
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const IS_CHILD: &str = "TOTS_TEST_PANICKING_CHILD";

    /// Runs itself again in a pseudo-terminal, to panic there.
    #[test]
    fn a_panic_on_any_thread_restores_the_terminal() {
        if std::env::var_os(IS_CHILD).is_some() {
            let mut terminal = Terminal::open(channel().0).unwrap();
            terminal.draw(|_| {}).unwrap();
            std::thread::spawn(|| panic!("on purpose")).join().ok();
            return;
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios().unwrap().local_flags;
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_on_any_thread_restores_the_terminal", "--nocapture"]);
        command.env(IS_CHILD, "1");
        command.env("RUST_BACKTRACE", "0");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let (mut output, mut parser) = (Vec::new(), vt100::Parser::default());
        pty.master.try_clone_reader().unwrap().read_to_end(&mut output).ok();
        parser.process(&output);

        let screen = parser.screen();
        assert_eq!(child.wait().unwrap().exit_code(), 101);
        assert!(screen.contents().contains("on purpose"), "{}", screen.contents());
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(pty.master.get_termios().unwrap().local_flags, modes);
    }
}
