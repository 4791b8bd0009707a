package command

import "strings"

func readVideo(a *arguments) {
	a.requireMode("start", "stop", "chapter", "show-actions", "hide-actions")
	duration := func() {
		if ms, given := a.option("ms", bareWords); given {
			a.duration(ms)
		}
	}
	choice := func(name string, choices ...string) {
		if value, given := a.option(name, bareWords); given {
			chosen := arguments{words: []word{{text: value}}}
			if !chosen.mode(choices...) {
				a.fail("requires one of %s after --%s", strings.Join(choices, ", "), name)
			}
			a.Options[name] = chosen.Mode
		}
	}
	switch a.Mode {
	case "start":
		a.flag("cursor")
		if fps, given := a.option("fps", bareWords); given {
			a.Count = int(a.number(fps, "frame rates"))
		}
		if size, given := a.option("size", bareWords); given {
			width, height, _ := strings.Cut(strings.ToLower(size), "x")
			a.Numbers = []float64{a.number(width, "W and H of WxH"), a.number(height, "W and H of WxH")}
		}
		a.optionalFile()
	case "chapter":
		duration()
		a.option("description", plainText)
		a.rest("a title", plainText)
	case "show-actions":
		duration()
		choice("position", "top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right")
		choice("cursor", "none", "pointer")
		for _, part := range []string{"point", "highlight", "title"} {
			a.option(part, plainText)
		}
	}
}
