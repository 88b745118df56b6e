// Package creative is a library of artworks from four museums' open collections, as cards that
// can be searched by words and by meaning. Only Sync goes online.
package creative

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"patchbay/memory/search"
)

// format is the version of the database that this release writes.
const format = 1

// Licence is that of an artwork's picture.
type Licence string

const (
	CC0          Licence = "CC0"
	PublicDomain Licence = "PublicDomain"
	Restricted   Licence = "Restricted"
	Unknown      Licence = "Unknown"
)

// Licences lists them all.
var Licences = []Licence{CC0, PublicDomain, Restricted, Unknown}

// Free reports whether a picture may be copied with no conditions.
func (l Licence) Free() bool { return l == CC0 || l == PublicDomain }

// Card is one artwork.
type Card struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Artist      string   `json:"artist,omitempty"`
	Date        string   `json:"date,omitempty"`
	Type        string   `json:"type,omitempty"`
	Medium      string   `json:"medium,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Museum      string   `json:"museum"`
	URL         string   `json:"url"`
	Licence     Licence  `json:"license"`
	// Rights is the museum's own statement.
	Rights string `json:"rights,omitempty"`
	// PictureURL is kept only if the licence is free. Picture is the copy on this computer, if there is one.
	PictureURL string `json:"picture_url,omitempty"`
	Picture    string `json:"picture,omitempty"`
}

// Caption is its title, artist and date.
func (c Card) Caption() string { return joined(", ", c.Title, c.Artist, c.Date) }

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// text is what a card's meaning is taken from.
func (c Card) text() string {
	return joined(". ", c.Caption(), c.Type, c.Medium, strings.Join(c.Tags, ", "), c.Description)
}

// Library is the cards in one folder, which several processes may use. It opens nothing until it is used.
type Library struct {
	Folder string

	mu     sync.Mutex
	db     *sql.DB
	opened fs.FileInfo
	// loaded is what searching needs of every card, as of one revision.
	loaded *cardTable
}

// A card's number is its row in words too. Any change to a card makes a new revision.
const tables = `
CREATE TABLE IF NOT EXISTS cards (number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, card TEXT NOT NULL, licence TEXT NOT NULL, type TEXT NOT NULL, tags TEXT NOT NULL, picture INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS vectors (number INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, keywords, body, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE TABLE IF NOT EXISTS bookmarks (listing TEXT PRIMARY KEY, page TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS revision AS SELECT 0 AS number;`

// The states of a card's picture.
const (
	noPicture = iota
	pictureWanted
	pictureKept
)

func (l *Library) file() string { return filepath.Join(l.Folder, "library.db") }

// existing is nil, with no error, before the first sync.
func (l *Library) existing() (*sql.DB, error) {
	now, err := os.Stat(l.file())
	l.mu.Lock()
	deleted := l.db != nil && !os.SameFile(now, l.opened)
	l.mu.Unlock()
	if deleted {
		l.Close()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return l.open()
}

func (l *Library) open() (*sql.DB, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.db != nil {
		return l.db, nil
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(l.file()), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=journal_mode(wal)&_pragma=synchronous(normal)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	var version int
	err = db.QueryRow(`PRAGMA user_version`).Scan(&version)
	if err == nil && version == 0 {
		_, err = db.Exec(fmt.Sprintf("BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT", tables, format))
	}
	if version > format {
		err = errors.New("it was made by a newer Patchbay; update this one")
	} else if err != nil {
		err = fmt.Errorf("%w. To start again, delete its folder and sync", err)
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("%s cannot be used: %w", l.file(), err)
	}
	l.db = db
	l.opened, _ = os.Stat(l.file())
	return db, nil
}

// Close gives back the library's files and memory. Its next use opens it again.
func (l *Library) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.db != nil {
		l.db.Close()
	}
	l.db, l.loaded = nil, nil
}

// claim opens the library for the one sync or index that may run at a time.
func (l *Library) claim() (db *sql.DB, release func(), err error) {
	if _, err := l.existing(); err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(filepath.Join(l.Folder, "pictures"), 0o700); err != nil {
		return nil, nil, err
	}
	lock := flock.New(filepath.Join(l.Folder, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !locked {
		return nil, nil, errors.New("the library is being synced or indexed already; wait for that to end")
	}
	db, err = l.open()
	if err != nil {
		lock.Close()
	}
	return db, func() { lock.Close() }, err
}

// change makes one revision, whole or not at all.
func change(db *sql.DB, edit func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := edit(tx); err != nil {
		return err
	}
	if _, err := tx.Exec(`UPDATE revision SET number = random()`); err != nil {
		return err
	}
	return tx.Commit()
}

func (l *Library) pictureFile(id string) string {
	return filepath.Join(l.Folder, "pictures", id+".jpg")
}

// put adds or replaces a card. A picture whose licence is no longer free is deleted.
func (l *Library) put(db *sql.DB, card Card) error {
	old, _ := l.Card(card.ID)
	picture := noPicture
	if !card.Licence.Free() || card.PictureURL == "" {
		card.PictureURL = ""
		if err := os.Remove(l.pictureFile(card.ID)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	} else if old.Picture != "" && old.PictureURL == card.PictureURL {
		picture = pictureKept
	} else {
		picture = pictureWanted
	}
	encoded, _ := json.Marshal(card)
	return change(db, func(tx *sql.Tx) error {
		var number int
		err := tx.QueryRow(`INSERT INTO cards (id, card, licence, type, tags, picture) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT (id) DO UPDATE SET card = ?2, licence = ?3, type = ?4, tags = ?5, picture = ?6 RETURNING number`,
			card.ID, string(encoded), card.Licence, singular(card.Type), tagList(card.Tags), picture).Scan(&number)
		if err != nil || old.text() == card.text() {
			return err
		}
		_, err = tx.Exec(`DELETE FROM vectors WHERE number = ?1; INSERT OR REPLACE INTO words (rowid, title, keywords, body) VALUES (?1, ?2, ?3, ?4)`,
			number, search.Segmentable(card.Title), strings.Join(append([]string{card.Artist, card.Type}, card.Tags...), " "),
			strings.Join([]string{card.Date, card.Medium, card.Description}, " "))
		return err
	})
}

// singular makes the same of one museum's "Paintings" and another's "painting".
func singular(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), "s")
}

func tagList(tags []string) string {
	var list strings.Builder
	list.WriteString("\n")
	for _, tag := range tags {
		list.WriteString(singular(tag) + "\n")
	}
	return list.String()
}

// Card returns one card.
func (l *Library) Card(id string) (Card, error) {
	cards, err := l.cards(context.Background(), `id = ?`, id)
	if err != nil {
		return Card{}, err
	} else if len(cards) == 0 {
		return Card{}, fmt.Errorf("there is no card %.80q; a search gives their ids", id)
	}
	return cards[0], nil
}

func (l *Library) cards(ctx context.Context, where string, values ...any) (cards []Card, err error) {
	db, err := l.existing()
	if db == nil {
		return nil, err
	}
	var encoded []byte
	var picture int
	err = eachRow(ctx, db, `SELECT card, picture FROM cards WHERE `+where, values, []any{&encoded, &picture}, func() error {
		var card Card
		err := json.Unmarshal(encoded, &card)
		if picture == pictureKept {
			card.Picture = l.pictureFile(card.ID)
		}
		cards = append(cards, card)
		return err
	})
	return cards, err
}

// eachRow scans each row of a query into the same places, and then calls use.
func eachRow(ctx context.Context, db *sql.DB, query string, values, into []any, use func() error) error {
	rows, err := db.QueryContext(ctx, query, values...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}
