package approvals

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

// Card is a request in the words that the panel and the command line show. Nothing in it can hide or reorder text.
type Card struct {
	ID, Caller, Tool string
	// Title says who asks, and where.
	Title string
	// Wants are sentences of Patchbay's, and Reason is the model's own text.
	Wants  []string
	Reason string
	Again  bool
	// Code is what would run, and Arguments is the rest of the call.
	Code, Arguments []bridges.Excerpt
	// Always says what that answer would grant. It is empty where only once is possible.
	Always  string
	Expires time.Time
}

// Cards returns the requests that wait, oldest first.
func (q *Queue) Cards() (cards []Card) {
	for _, request := range q.Waiting() {
		cards = append(cards, request.card)
	}
	return cards
}

// Meanings explains each standing grant in one line.
var Meanings = map[bridges.Grant]string{
	bridges.AllowedFolders: "Tools save to, and upload from, only the open document's folder, Patchbay's output folder and these.",
	bridges.TrustedFolders: "Documents, ToolSets, gizmos and components from these open with their code, as they would for you. No tool can add code to them.",
	bridges.InstalledTools: "Assistants may use the gizmos, plug-ins and add-ons that you have installed, but give them no text.",
	bridges.CustomShaders:  "Assistants may write GLSL and Blink. A bad shader can freeze the graphics card or the app.",
	bridges.CaptureDevices: "Assistants may capture your screen, cameras, microphones and keyboard, and listen on the network. Their provider sees what they preview.",
}

func cardOf(request Request) Card {
	card := Card{
		ID: request.ID, Caller: request.Caller.ID, Tool: request.Tool, Again: request.Again, Expires: request.Expires,
		Title: oneLine(cmp.Or(request.Caller.Name, "An assistant")) + " needs your answer", Reason: oneLine(request.Reason),
	}
	if at := request.Instance; at.Document != "" {
		card.Title += " in " + at.ID + ", " + oneLine(filepath.Base(at.Document))
	} else if at.ID != "" {
		card.Title += " in " + at.ID
	}
	var lists [][]bridges.Excerpt
	for _, need := range request.Needs {
		card.Wants = append(card.Wants, oneLine(need.What)+" needs your permission.")
		if shown := unmasked(need.Shown); !slices.ContainsFunc(lists, func(list []bridges.Excerpt) bool { return slices.Equal(list, shown) }) {
			lists = append(lists, shown)
		}
	}
	card.Wants, card.Code = slices.Compact(card.Wants), slices.Concat(lists...)
	if request.Consequence != "" {
		card.Wants = append(card.Wants, "This would "+oneLine(request.Consequence)+".")
	}
	card.Arguments = besides(card.Code, unmasked(request.Arguments))
	if request.CanBeAlways() {
		var meanings []string
		for _, need := range request.Needs {
			meanings = append(meanings, alwaysMeans(need))
		}
		card.Always = strings.Join(slices.Compact(meanings), " ")
	}
	return card
}

// besides leaves out the arguments that the code shows already. An excerpt with no name has a value to a line.
func besides(code, arguments []bridges.Excerpt) (rest []bridges.Excerpt) {
	texts, lines := map[string]bool{}, map[string]bool{}
	for _, excerpt := range code {
		texts[excerpt.Text] = true
		if excerpt.Name == "" {
			for line := range strings.SplitSeq(excerpt.Text, "\n") {
				lines[line] = true
			}
		}
	}
	for _, excerpt := range arguments {
		if excerpt.Name == "" {
			excerpt.Text = strings.Join(slices.DeleteFunc(strings.Split(excerpt.Text, "\n"), func(line string) bool { return lines[line] }), "\n")
		}
		if !texts[excerpt.Text] && excerpt != (bridges.Excerpt{}) {
			rest = append(rest, excerpt)
		}
	}
	return rest
}

func alwaysMeans(need bridges.Need) string {
	switch need.Grant {
	case bridges.AllowedFolders:
		return "Tools may save to, and upload from, " + oneLine(need.Folder) + "."
	case bridges.TrustedFolders:
		return "Every file in " + oneLine(need.Folder) + " and its subfolders opens with its code."
	}
	return Meanings[need.Grant]
}

func unmasked(excerpts []bridges.Excerpt) (shown []bridges.Excerpt) {
	for _, excerpt := range excerpts {
		shown = append(shown, bridges.Excerpt{Name: oneLine(excerpt.Name), Text: tools.Unmasked(excerpt.Text)})
	}
	return shown
}

func oneLine(text string) string { return strings.Join(strings.Fields(tools.Unmasked(text)), " ") }
