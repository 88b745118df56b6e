// Package tokens keeps the bearer tokens that let clients use MCP over HTTP.
package tokens

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"patchbay/app/store"
	"patchbay/mcp/tools"
)

const (
	maxTokenName = 64
	// lastUsedStep keeps a busy client from rewriting the file on every call.
	lastUsedStep = time.Minute
)

// Token lets one client use MCP over HTTP. Only its hash is stored.
type Token struct {
	Name string `json:"name"`
	Hash string `json:"sha256"`
	// Ceiling, if set, is the highest profile that the token's calls get.
	Ceiling  tools.Profile `json:"ceiling,omitempty"`
	Created  time.Time     `json:"created"`
	LastUsed time.Time     `json:"last_used,omitzero"`
}

type tokenFile struct {
	Tokens []Token `json:"tokens"`
}

func (f *tokenFile) named(name string) int {
	return slices.IndexFunc(f.Tokens, func(token Token) bool {
		return strings.EqualFold(strings.TrimSpace(token.Name), strings.TrimSpace(name))
	})
}

func (f tokenFile) hashed(hash string) int {
	return slices.IndexFunc(f.Tokens, func(token Token) bool { return token.Hash == hash })
}

func hashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Store is tokens.json.
type Store struct{ *store.File[tokenFile] }

// Open returns the tokens in Patchbay's home.
func Open(home string) Store {
	return Store{store.Open(filepath.Join(home, "tokens.json"), func() tokenFile { return tokenFile{} })}
}

// Stands reports whether a token has not been revoked.
func (s Store) Stands(token Token) bool { return s.Get().hashed(token.Hash) >= 0 }

// Ceiling returns that of the token with this hash, and whether it stands.
func (s Store) Ceiling(hash string) (tools.Profile, bool) {
	file := s.Get()
	i := file.hashed(hash)
	if i < 0 {
		return "", false
	}
	return file.Tokens[i].Ceiling, true
}

// List returns the tokens, oldest first.
func (s Store) List() []Token { return s.Get().Tokens }

// Create returns a new token's secret, which cannot be shown again.
func (s Store) Create(name string, ceiling tools.Profile) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxTokenName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("a token needs a name of 1 to %d characters on one line", maxTokenName)
	}
	secret := "pb_" + rand.Text()
	err := s.Update(func(file *tokenFile) error {
		if file.named(name) >= 0 {
			return fmt.Errorf("there is already a token named %q; revoke it or pick another name", name)
		}
		file.Tokens = append(file.Tokens, Token{Name: name, Hash: hashOf(secret), Ceiling: ceiling, Created: time.Now().Truncate(time.Second)})
		return nil
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Revoke refuses the token's next request, and ends its open ones within a second.
func (s Store) Revoke(name string) error {
	return s.Update(func(file *tokenFile) error {
		i := file.named(name)
		if i < 0 {
			return fmt.Errorf("there is no token named %q", name)
		}
		file.Tokens = slices.Delete(file.Tokens, i, i+1)
		return nil
	})
}

var errRevoked = errors.New("the token was revoked")

// Authenticate finds the token with this secret, and notes its use.
func (s Store) Authenticate(secret string) (Token, bool) {
	file := s.Get()
	i := file.hashed(hashOf(secret))
	if i < 0 {
		return Token{}, false
	}
	token := file.Tokens[i]
	if time.Since(token.LastUsed) > lastUsedStep && s.Problem() == nil {
		err := s.Update(func(file *tokenFile) error {
			i = file.hashed(token.Hash)
			if i < 0 {
				return errRevoked
			}
			file.Tokens[i].LastUsed = time.Now().Truncate(time.Second)
			return nil
		})
		if err != nil {
			slog.Warn("could not note a token's use", "error", err)
		}
	}
	return token, i >= 0
}
