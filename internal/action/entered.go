package action

func (t Text) entered() Text { return t }

// Entered returns the text that an action's arguments put into a page, if they have any.
func Entered(spec Spec, args any) (text Text) {
	switch args := args.(type) {
	case interface{ entered() Text }: // Those that embed a Text have it too.
		return args.entered()
	case DialogAnswer:
		if args.Text != nil {
			text.Value = *args.Text
		}
	case string:
		if spec.Name == Paste.Name || spec.Name == WriteClipboard.Name {
			text.Value = args
		}
	}
	return text
}
