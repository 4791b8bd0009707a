package engine

const maxPasswordNames = 200

// passwordField is a field of a document, as the helper's passwords.js reports it.
type passwordField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// conceal keeps what is in password fields out of replies. Their names are kept too, for
// a password that is too short to hunt for, or that the user sends before the relay has seen it.
func (p *Page) conceal(fields []passwordField) {
	for _, field := range fields {
		p.host.Conceal(field.Value)
		p.update(func() {
			if field.Name != "" && len(p.passwordNames) < maxPasswordNames {
				p.passwordNames[field.Name] = true
			}
		})
	}
}
