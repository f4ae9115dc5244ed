//! Files that are replaced whole or not at all, one writer at a time.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use flate2::write::GzEncoder;

use super::name::is_gzip;
use crate::error::{Error, ErrorCode, Remedy};

const MOST_LINKS: usize = 40;

/// The drafts that this process holds.
static OPEN_DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn open_drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    OPEN_DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every open draft, for a program that is interrupted. None is committed while the guard lives.
pub fn abandon_drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    let mut drafts = open_drafts();
    drafts.drain(..).for_each(|path| drop(fs::remove_file(path)));
    drafts
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn resolved(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// Whether `file` is still the one at `path`, which a writer that held the lock before us may have renamed.
fn is_still_at(file: &File, path: &Path) -> bool {
    let same = || {
        Ok::<bool, io::Error>(same_file::Handle::from_file(file.try_clone()?)? == same_file::Handle::from_path(path)?)
    };
    same().unwrap_or(false)
}

enum Output {
    Plain(BufWriter<File>),
    Gzip(GzEncoder<BufWriter<File>>),
}

/// A file's next content. It takes the file's place on [`AtomicFile::commit`], and vanishes if it is dropped.
///
/// The draft has one fixed name beside the file and is itself the lock. So a second writer waits for the
/// first, and a draft that a killed writer left is taken over, not added to.
pub struct AtomicFile {
    target: PathBuf,
    /// `None` once committed, and for a device or pipe, which is written directly.
    path: Option<PathBuf>,
    output: Output,
}

impl AtomicFile {
    /// Takes the lock, after other writers if it `waits`. What is read from `path` afterwards stays current until the
    /// draft ends.
    pub fn begin(path: &Path, waits: bool) -> Result<AtomicFile, Error> {
        let output = |file: File| match BufWriter::new(file) {
            file if is_gzip(path) => Output::Gzip(GzEncoder::new(file, flate2::Compression::default())),
            file => Output::Plain(file),
        };
        if path.is_dir() {
            return Err(ErrorCode::Io.because("this is a folder; name a file in it"));
        }
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Ok(AtomicFile {
                target: path.to_owned(),
                path: None,
                output: output(OpenOptions::new().write(true).open(path)?),
            });
        }
        let target = resolved(path);
        let draft_path = target.with_file_name(draft_name(&target));
        let file = lock(&draft_path, waits)?;
        open_drafts().push(draft_path.clone());
        let permit = file.try_clone()?;
        let draft = AtomicFile { target, path: Some(draft_path), output: output(file) };
        permit.set_len(0)?;
        match fs::metadata(&draft.target) {
            Ok(old) if old.permissions().readonly() => {
                return Err(ErrorCode::Io
                    .because("the file is read-only; make it writable")
                    .suggest(Remedy::WriteElsewhere));
            }
            Ok(old) => inherit(&permit, &old)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        Ok(draft)
    }

    pub fn commit(mut self) -> Result<(), Error> {
        let file = match &mut self.output {
            Output::Plain(file) => file,
            Output::Gzip(encoder) => encoder.try_finish().map(|()| encoder.get_mut())?,
        };
        file.flush()?;
        let Some(path) = &self.path else { return Ok(()) };
        file.get_ref().sync_all()?;
        let mut drafts = open_drafts();
        fs::rename(path, &self.target)?;
        drafts.retain(|open| open != path);
        drop(drafts);
        self.path = None;
        // Not every system can sync a folder, and the file is in place either way.
        let folder = self.target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// A long name is cut to fit, and then told from others that start alike by its checksum.
fn draft_name(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let (start, sum) = (name.chars().take(56).collect::<String>(), crc32fast::hash(name.as_bytes()));
    if start == name { format!(".{name}.gomoku-draft") } else { format!(".{start}{sum:08x}.gomoku-draft") }
}

fn lock(path: &Path, waits: bool) -> Result<File, Error> {
    // The file system knows best which names are one file.
    if open_drafts().iter().any(|open| same_file::is_same_file(open, path).unwrap_or(false)) {
        return Err(ErrorCode::Usage.because("two outputs name this file; give each a name of its own"));
    }
    loop {
        // A link under the draft's name would make us write through it.
        if path.is_symlink() {
            fs::remove_file(path)?;
        }
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
        match if waits { file.lock().map_err(TryLockError::Error) } else { file.try_lock() } {
            Err(TryLockError::WouldBlock) => {
                return Err(ErrorCode::Io.because("another run is writing this file; wait for it, or choose another"));
            }
            Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => return Err(error.into()),
            _ if is_still_at(&file, path) => return Ok(file),
            _ => {}
        }
    }
}

fn inherit(file: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only the superuser may give a file away; anyone else keeps at least its group.
        let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.output {
            Output::Plain(file) => file.write(bytes),
            Output::Gzip(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.output {
            Output::Plain(file) => file.flush(),
            Output::Gzip(encoder) => encoder.flush(),
        }
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            let mut drafts = open_drafts();
            drafts.retain(|open| open != path);
            let _ = fs::remove_file(path);
        }
    }
}

/// Writes a whole file at once.
pub fn save(path: &Path, bytes: &[u8], may_replace: bool) -> Result<(), Error> {
    let write = |mut draft: AtomicFile| match path.is_file() && !may_replace {
        true => Err(ErrorCode::Exists.because("the file exists; choose another name")),
        false => draft.write_all(bytes).map_err(Error::from).and_then(|()| draft.commit()),
    };
    AtomicFile::begin(path, true).and_then(write).map_err(|error| error.in_file(path))
}
