//! Finds a pretrained model's files on disk, or downloads them. No file is used until its checksum is right.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};

use super::catalogue::{PinnedFile, Pretrained};
use super::error::{Error, Result};
use super::hub::{HUGGING_FACE, Hub};

/// Whether a missing model may be fetched. Only the user grants that, never a project's settings file.
#[derive(Clone, Copy)]
pub enum Download<'a> {
    /// With a callback that hears of progress, and is never called if nothing is missing.
    Allowed(&'a dyn Fn(Progress)),
    Forbidden,
}

/// Bytes, counted over all of the model's missing files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub model: &'static str,
    pub received: u64,
    pub total: u64,
}

/// The folder that holds a verified copy of `model`.
pub(super) fn locate(model: &Pretrained, download: Download) -> Result<PathBuf> {
    if let Some(folder) = env::var_os(model.variable).filter(|value| !value.is_empty()).map(PathBuf::from) {
        return verify_chosen(model, &folder).map(|()| folder);
    }
    let cache = dirs::cache_dir().ok_or(Error::NoCache { variable: model.variable })?;
    let folder = cache.join("tots").join(model.name).join(model.revision);
    complete(model, &folder, &Hub::from_environment(), download).map(|()| folder)
}

/// Another model's vectors would silently change every verdict, so the user's folder meets the same checksums.
fn verify_chosen(model: &Pretrained, folder: &Path) -> Result<()> {
    lacking(model, folder)?.first().map_or(Ok(()), |file| {
        Err(Error::WrongFile {
            path: folder.join(file.path),
            variable: model.variable,
            url: url(HUGGING_FACE, model, file),
        })
    })
}

fn complete(model: &Pretrained, folder: &Path, hub: &Hub, download: Download) -> Result<()> {
    let lacking = lacking(model, folder)?;
    let total: u64 = lacking.iter().map(|file| file.bytes).sum();
    let mut done = 0;
    for file in lacking {
        let Download::Allowed(report) = download else {
            return Err(Error::NotDownloaded { model: model.name, variable: model.variable });
        };
        let url = url(&hub.address, model, file);
        let report = |received| report(Progress { model: model.name, received: total.min(done + received), total });
        let content = hub.fetch(&url, file.bytes, model.variable, report)?;
        if sha256(&content) != file.sha256 {
            return Err(Error::CorruptDownload { url });
        }
        let path = folder.join(file.path);
        write_atomically(&path, &content).map_err(|cause| Error::Disk { path, cause })?;
        done += file.bytes;
    }
    Ok(())
}

/// The files that are absent or damaged.
fn lacking<'a>(model: &Pretrained<'a>, folder: &Path) -> Result<Vec<&'a PinnedFile<'a>>> {
    let mut lacking = Vec::new();
    for file in model.files {
        let path = folder.join(file.path);
        match fs::read(&path) {
            Ok(content) if sha256(&content) == file.sha256 => {}
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(Error::Disk { path, cause }),
            _ => lacking.push(file),
        }
    }
    Ok(lacking)
}

fn url(hub: &str, model: &Pretrained, file: &PinnedFile) -> String {
    format!("{}/{}/resolve/{}/{}", hub.trim_end_matches('/'), model.name, model.revision, file.path)
}

fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(content)?;
    draft.persist(path)?;
    Ok(())
}

fn sha256(content: &[u8]) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;
    use std::thread;

    use tempfile::{TempDir, tempdir};

    use super::*;

    const MODEL: Pretrained = Pretrained {
        name: "maker/tiny",
        revision: "r1",
        variable: "TINY_MODEL",
        files: &[PinnedFile {
            path: "onnx/weights",
            bytes: 3,
            sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        }],
    };
    const WHOLE: &str = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc";

    /// Completes `cache` from a loopback server that gives one `response` and hangs up.
    fn download(cache: &TempDir, response: &'static str) -> Result<Vec<Progress>> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Hub { address: format!("http://{}/", listener.local_addr().unwrap()), ..Hub::default() };
        thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let request: Vec<_> =
                BufReader::new(&stream).lines().map(|line| line.unwrap()).take_while(|line| !line.is_empty()).collect();
            assert_eq!(request[0], "GET /maker/tiny/resolve/r1/onnx/weights HTTP/1.1");
            stream.write_all(response.as_bytes()).unwrap();
        });
        let reports = RefCell::new(Vec::new());
        complete(&MODEL, cache.path(), &hub, Download::Allowed(&|progress| reports.borrow_mut().push(progress)))?;
        Ok(reports.into_inner())
    }

    fn open_offline(cache: &TempDir) -> Result<()> {
        complete(&MODEL, cache.path(), &Hub::default(), Download::Forbidden)
    }

    #[test]
    fn a_model_is_downloaded_once_and_only_with_permission() {
        let cache = tempdir().unwrap();
        assert!(matches!(open_offline(&cache), Err(Error::NotDownloaded { .. })));
        assert_eq!(download(&cache, WHOLE).unwrap(), [Progress { model: "maker/tiny", received: 3, total: 3 }]);
        assert_eq!(download(&cache, "").unwrap(), []);
        open_offline(&cache).unwrap();
    }

    #[test]
    fn a_failed_download_leaves_nothing() {
        for (response, advice) in [
            ("", "offline"),
            ("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "404"),
            ("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nab", "TINY_MODEL"),
            ("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nab", "checksum"),
            ("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabd", "checksum"),
            ("HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nabcdef", "checksum"),
        ] {
            let cache = tempdir().unwrap();
            let message = download(&cache, response).unwrap_err().to_string();
            assert!(message.contains(advice), "{response:?} gave {message}");
            assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
        }
    }

    #[test]
    fn a_file_damaged_in_the_cache_is_replaced() {
        let cache = tempdir().unwrap();
        write_atomically(&cache.path().join("onnx/weights"), b"abd").unwrap();
        assert!(open_offline(&cache).is_err());
        download(&cache, WHOLE).unwrap();
        open_offline(&cache).unwrap();
    }

    #[test]
    fn a_chosen_folder_must_hold_the_same_model() {
        let folder = tempdir().unwrap();
        let weights = folder.path().join("onnx/weights");
        let message = verify_chosen(&MODEL, folder.path()).unwrap_err().to_string();
        assert!(message.contains("maker/tiny/resolve/r1/onnx/weights"), "{message}");
        write_atomically(&weights, b"other").unwrap();
        assert!(matches!(verify_chosen(&MODEL, folder.path()), Err(Error::WrongFile { .. })));
        write_atomically(&weights, b"abc").unwrap();
        verify_chosen(&MODEL, folder.path()).unwrap();
    }
}
