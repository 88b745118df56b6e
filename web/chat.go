package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"patchbay/app/approvals"
	"patchbay/app/chat"
	"patchbay/app/settings"

	"github.com/labstack/echo/v4"
)

func init() {
	addPage(page{
		path: "/chat", title: "Chat", order: 20, icon: "M4 5h16v11h-9l-4 4v-4H4z",
		view: func(v *visit) (component, error) {
			entries, busy := v.hub.Chat.Transcript()
			return chatView(v, entries, busy), nil
		},
		actions: map[string]action{
			"send":  func(v *visit) (string, error) { return "", v.hub.Chat.Send(v.FormValue("message")) },
			"clear": func(v *visit) (string, error) { return "", v.hub.Chat.Clear() },
			"stop": func(v *visit) (string, error) {
				v.hub.Chat.Stop()
				return "", nil
			},
		},
		files: map[string]func(*visit) error{"picture": chatPicture},
	})
	addPage(page{
		path: "/chat/model", title: "Model settings",
		intro: "Chat works with any OpenAI-compatible server whose model can call tools. What you type, and what tools report of your scenes, goes to that server.",
		view:  func(v *visit) (component, error) { return chatSettingsView(v, v.hub.Settings.Get().Chat), nil },
		actions: map[string]action{
			"save":   saveChatSettings,
			"forget": func(v *visit) (string, error) { return "The key is deleted.", v.hub.ChatConfig.ForgetKey() },
		},
	})
}

func chatRequests(v *visit) (own []approvals.Card) {
	for _, request := range v.hub.Approvals.Cards() {
		if request.Caller == chat.Caller.ID {
			own = append(own, request)
		}
	}
	return own
}

func chatPictureID(entry, image int) string { return fmt.Sprintf("%d-%d", entry, image) }

func chatPicture(v *visit) error {
	entries, _ := v.hub.Chat.Transcript()
	for _, entry := range entries {
		for i, image := range entry.Images {
			if chatPictureID(entry.Number, i) == v.QueryParam("id") {
				return v.Blob(http.StatusOK, image.MIME, image.Data)
			}
		}
	}
	return echo.ErrNotFound
}

func saveChatSettings(v *visit) (string, error) {
	steps, err := strconv.Atoi(cmp.Or(strings.TrimSpace(v.FormValue("steps")), "0"))
	if err != nil {
		return "", errors.New("the step limit must be a number")
	}
	chosen := settings.Chat{URL: strings.TrimSpace(v.FormValue("url")), Model: strings.TrimSpace(v.FormValue("model")), MaxSteps: steps}
	if err := v.hub.ChatConfig.Set(chosen, v.FormValue("api_key")); err != nil {
		return "", err
	}
	model, err := v.hub.ChatConfig.Model()
	if err != nil {
		return "", err
	}
	names, err := model.Available(v.ctx())
	if err != nil {
		return "", fmt.Errorf("saved, but %w", err)
	}
	if model.Name != "" && !slices.Contains(names, model.Name) && !slices.Contains(names, model.Name+":latest") {
		return "", fmt.Errorf("saved, but the server does not list %q. It has: %.400s", model.Name, strings.Join(names, ", "))
	}
	v.outcome.next = "/chat"
	return fmt.Sprintf("Saved. The server answers, and Chat will use %.100s.", cmp.Or(model.Name, names[0])), nil
}
