package bedrock

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// accounts finds AWS credentials when they are first needed, and keeps them.
type accounts struct {
	configs sync.Map // aws.Config by identity
}

// identity is what a request's variables say about whom to act as. The SDK reads the process's itself.
type identity struct{ profile, keyID, secret, sessionToken string }

// newCall returns a call with its URL and authentication.
func (a *accounts) newCall(ctx context.Context, req *ai.Request, path string) (*wire.Call, error) {
	call, token := new(wire.Call), req.APIKey
	if !wire.IsKey(token) {
		token = wire.Env(req, "AWS_BEARER_TOKEN_BEDROCK")
	}
	call.Header = wire.Bearer(token)
	cfg, err := a.config(ctx, req)
	signed := token == "" && wire.Env(req, "AWS_BEDROCK_SKIP_AUTH") != "1"
	if err != nil && signed { // a token needs no more from the configuration than a region
		return nil, wire.NoCredentials("AWS", err)
	}
	base, region := locate(req, cfg.Region)
	if signed {
		call.Sign = signer(cfg.Credentials, region)
	}
	call.URL, err = wire.Endpoint(req, base, path)
	return call, err
}

func (a *accounts) config(ctx context.Context, req *ai.Request) (aws.Config, error) {
	id := identity{req.Env["AWS_PROFILE"], req.Env["AWS_ACCESS_KEY_ID"], req.Env["AWS_SECRET_ACCESS_KEY"], req.Env["AWS_SESSION_TOKEN"]}
	cached, _ := a.configs.Load(id)
	if cfg, ok := cached.(aws.Config); ok {
		return cfg, nil
	}
	options := []func(*config.LoadOptions) error{config.WithSharedConfigProfile(id.profile)}
	if id.keyID != "" {
		options = append(options, config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(id.keyID, id.secret, id.sessionToken)))
	}
	cfg, err := config.LoadDefaultConfig(ctx, options...)
	if err == nil {
		a.configs.Store(id, cfg)
	}
	return cfg, err
}

// locate returns the endpoint and its region. A standard baseUrl gives only a default: the user's region outranks it.
func locate(req *ai.Request, profileRegion string) (base, region string) {
	const prefix, suffix = "https://bedrock-runtime.", ".amazonaws.com"
	base = cmp.Or(wire.Env(req, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"), strings.TrimRight(req.Model.BaseURL, "/"))
	var baseRegion string
	if strings.HasPrefix(base, prefix) && strings.HasSuffix(base, suffix) {
		base, baseRegion = "", strings.TrimSuffix(strings.TrimPrefix(base, prefix), suffix)
	}
	resource, _ := arn.Parse(req.Model.ID) // most ids are no ARN, and name no region
	region = cmp.Or(resource.Region, wire.Env(req, "AWS_REGION", "AWS_DEFAULT_REGION"), profileRegion, baseRegion, "us-east-1")
	return cmp.Or(base, prefix+region+suffix), region
}

func signer(source aws.CredentialsProvider, region string) func(context.Context, *http.Request, []byte) error {
	return func(ctx context.Context, req *http.Request, payload []byte) error {
		keys, err := source.Retrieve(ctx)
		if err != nil {
			return wire.NoCredentials("AWS", err)
		}
		sum := sha256.Sum256(payload)
		return v4.NewSigner().SignHTTP(ctx, keys, req, hex.EncodeToString(sum[:]), "bedrock", region, time.Now())
	}
}
