package mask

import "testing"

func TestPasswordsInBodiesAreHiddenByName(t *testing.T) {
	for body, want := range map[string]string{
		"user=a&password=b&x=c":                           "user=a&password=<password>&x=c",
		"user%5Bnew_password%5D=b&pwd=c&k=d":              "user%5Bnew_password%5D=<password>&pwd=<password>&k=<password>",
		`{"currentPassword":"a\"b","pass":"c"}`:           `{"currentPassword":"<password>","pass":"<password>"}`,
		"password2=a&password_confirmation=b":             "password2=<password>&password_confirmation=<password>",
		"; name=\"passwd\"\r\n\r\nabc\r\n--":              "; name=\"passwd\"\r\n\r\n<password>\r\n--",
		`{"boarding_pass":"a","passwordPolicy":"weak"}`:   `{"boarding_pass":"a","passwordPolicy":"weak"}`,
		"passenger=a&compass=b&user%5Bpass%5D=c&bypass=d": "passenger=a&compass=b&user%5Bpass%5D=<password>&bypass=d",
	} {
		if got := Passwords([]byte(body), map[string]bool{"k": true}); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEditedBodyGetsItsPasswordBack(t *testing.T) {
	for _, c := range []struct{ original, edited, want string }{
		{"user=a&password=p%26w", "password=%3Cpassword%3E&note=<password>", "password=p%26w&note=<password>"},
		{`{"password":"p\"w"}`, `{"remember":true,"password":"<password>"}`, `{"remember":true,"password":"p\"w"}`},
		{"password=old", "password=new", "password=new"},
	} {
		if got := string(KeepPasswords([]byte(c.edited), []byte(c.original))); got != c.want {
			t.Errorf("%s gave %s, want %s", c.edited, got, c.want)
		}
	}
}
