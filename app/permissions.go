package app

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/gen2brain/beeep"
	"golang.org/x/time/rate"

	"patchbay/app/approvals"
	"patchbay/app/control"
	"patchbay/app/settings"
	"patchbay/bridges"
	"patchbay/mcp/tools"
)

// How the command line answers requests.
const (
	RequestsCommand control.Command[struct{}, Requests]    = "requests"
	AnswerCommand   control.Command[RequestAnswer, string] = "answer"
	// ForgetNoCommand takes back the no that a request got.
	ForgetNoCommand control.Command[string, bool] = "forget-no"
)

// Requests are those that wait, and those whose no still stands.
type Requests struct {
	Waiting []approvals.Card
	Denied  []approvals.Denial
}

// RequestAnswer is the artist's answer to one request.
type RequestAnswer struct {
	ID     string
	Answer approvals.Answer
}

func (h *Hub) answerPermissionCommands() {
	RequestsCommand.Handle(h.Commands, func(context.Context, struct{}) (Requests, error) {
		return Requests{h.Approvals.Cards(), h.Approvals.Denials()}, nil
	})
	AnswerCommand.Handle(h.Commands, func(_ context.Context, given RequestAnswer) (string, error) {
		defer h.Reconsider()
		return h.Approvals.Answer(given.ID, given.Answer)
	})
	ForgetNoCommand.Handle(h.Commands, func(_ context.Context, id string) (bool, error) { return h.Approvals.Forget(id), nil })
}

// grant is the answer "always".
func (h *Hub) grant(need bridges.Need) error {
	return h.Settings.SetGrant(need.Grant, need.Folder, true)
}

// TrustFolder lets documents and components in a folder be opened with their code.
func (a *App) TrustFolder(typed string) error {
	folder := settings.TypedPath(typed)
	if err := tools.Trustable(folder, string(a.Home)); err != nil {
		return err
	}
	if found, err := os.Stat(folder); err != nil || !found.IsDir() {
		return fmt.Errorf("there is no folder at %s", folder)
	}
	return a.Settings.SetGrant(bridges.TrustedFolders, folder, true)
}

func init() { beeep.AppName = "Patchbay" }

var notifications = rate.Sometimes{Interval: 5 * time.Second}

// notifyOfRequest uses no words of a client's or a model's, since some desktops read a notification as markup or script.
func notifyOfRequest(request approvals.Request) {
	if request.Caller.Attended {
		return
	}
	notifications.Do(func() {
		go func() {
			if err := beeep.Notify("An assistant needs your answer", "Open Patchbay from its tray icon to see what it asks for.", ""); err != nil {
				slog.Info("no desktop notification could be shown", "error", err)
			}
		}()
	})
}
