package vitrine

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"

	"github.com/vitrine-go/vitrine/internal/answer"
	"github.com/vitrine-go/vitrine/internal/codec"
	"github.com/vitrine-go/vitrine/internal/redact"
)

// judge says what a whole response, other than a 429, means for its calls.
// It asks for the secrets only if there is text of the server's to pass on.
func judge(response *http.Response, body []byte, mutation bool, findSecrets func() *redact.Secrets) outcome {
	status := response.StatusCode
	succeeded := status/100 == 2
	parsed, isGraphQL := answer.Parse(body)
	if succeeded && isGraphQL && len(parsed.Errors) == 0 {
		return outcome{answer: parsed}
	}

	secrets := findSecrets()
	for i, e := range parsed.Errors {
		parsed.Errors[i] = e.Rewrite(secrets.Text)
	}
	var failure error
	if !succeeded || !isGraphQL {
		mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
		failure = &StatusError{status, fmt.Sprintf("%.100s", secrets.Text(mediaType)), isGraphQL}
	}
	if refusal, found := parsed.Find(answer.CodeBadStoreToken); found && len(refusal.Path) <= 1 { // Deeper, the root field has run.
		return outcome{verdict: rejected, err: errors.Join(ErrUnauthorized, &GraphQLError{Message: refusal.Message, Code: refusal.Code()}, failure)}
	}

	hasErrors := len(parsed.Errors) > 0
	switch {
	case status > http.StatusInternalServerError, status == http.StatusInternalServerError && !hasErrors:
		return outcome{verdict: interrupted, answer: answer.Answer{Errors: parsed.Errors}, err: failure}
	case mutation && (status == http.StatusInternalServerError || succeeded && parsed.Crashed()) && !parsed.Rejected():
		return outcome{verdict: unreadable, answer: parsed, err: failure}
	case hasErrors && status/100 != 3:
		return outcome{answer: parsed, err: failure}
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return outcome{verdict: rejected, err: errors.Join(ErrUnauthorized, failure)}
	case status >= 300:
		return outcome{verdict: rejected, err: failure}
	case seemsCut(body):
		return outcome{verdict: interrupted, err: failure}
	}
	return outcome{verdict: unreadable, err: failure}
}

// seemsCut reports whether a body is the start of an answer. Without a length, a cut raises no read error.
func seemsCut(body []byte) bool {
	body = bytes.TrimSpace(body)
	return len(body) == 0 || body[0] == '{' && !codec.Valid(body)
}
