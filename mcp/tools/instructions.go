package tools

import (
	"fmt"
	"strings"
)

// Some clients cut server instructions at 2 KB, so the hosts' own lines must stay short.
const maxInstructions = 2000

const workflow = `Patchbay works inside the artist's open %s. Their unsaved work is at stake.
- Look before you edit. With several instances of an app open (list_instances), pass instance; never guess.
- This list holds only everyday tools. find_tools finds the rest and call_tool runs them. Prefer them to Python.
- Put related edits in one call: it is one undo step, all or nothing. Then check with a picture.
- Deleting, overwriting, rendering and spending only describe themselves until you pass confirm: true. Pass it only for what the artist asked.
- A job_id means the work goes on: use get_job, and do not repeat the call. After an unknown outcome, inspect first.
- Errors name the fix. Report them; do not retry blindly. If one has an id, request_permission asks the artist.`

// Instructions are what a model is told when it connects.
func (c *Catalogue) Instructions() string {
	policy := c.options.Policy()
	parts := []string{fmt.Sprintf(workflow, c.Hosts().Titles("or"))}
	for _, toolset := range c.toolsets {
		if toolset.Instructions != nil && policy.Enables(toolset.Host) {
			parts = append(parts, toolset.Instructions())
		}
	}
	text := strings.Join(parts, "\n")
	for _, toolset := range c.toolsets {
		if toolset.Briefing != nil {
			text += "\n" + toolset.Briefing(maxInstructions-len(text)-1)
		}
	}
	return strings.TrimSpace(text)
}
