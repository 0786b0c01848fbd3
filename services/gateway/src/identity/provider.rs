//! Signs people in through an OpenID Connect provider, with the authorization code flow and PKCE.
//!
//! A sign-in's state, nonce and verifier are all derived from one secret, which only its browser
//! holds. So the gateway stores nothing for a visitor who has not signed in, and any replica can
//! finish a sign-in that another began.

use std::{
    error::Error,
    pin::Pin,
    time::{Duration, Instant},
};

use naqsha_protocol::limit;
use openidconnect::{
    AdditionalClaims, AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret,
    CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IdToken,
    IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope,
    TokenResponse, UserInfoClaims,
    core::{
        CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim,
        CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm, CoreProviderMetadata,
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::sync::Mutex;
use url::Url;

use crate::secret::hash;

const TIMEOUT: Duration = Duration::from_secs(10);
/// How long the provider's metadata and keys are used before they are read again.
const METADATA_LIFE: Duration = Duration::from_secs(60);
/// The claims in which to look for a person's name, in order of preference.
const NAME_CLAIMS: [&str; 4] = ["name", "preferred_username", "email", "sub"];

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;
type FullIdToken =
    IdToken<Claims, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>;

/// The operator's settings for the provider. They have no `Debug`, because they hold a secret.
pub struct Oidc {
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    /// The scopes to ask for in addition to `openid`.
    pub scopes: Vec<String>,
    /// The name of the claim that lists a person's groups, or a path to it with dots.
    pub groups_claim: String,
    /// The groups whose members are server admins.
    pub admin_groups: Vec<String>,
    /// How long a sign-in is valid, together with the groups that it reported.
    pub sign_in_life: Duration,
}

pub struct Provider {
    pub oidc: Oidc,
    http: Http,
    metadata: Mutex<Option<(Instant, CoreProviderMetadata)>>,
}

/// A person as the provider has described them in a sign-in.
pub struct VerifiedPerson {
    pub subject: String,
    pub name: String,
    pub groups: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SignInError {
    #[error("the identity provider did not let the person in: {0}")]
    Denied(String),
    #[error("this browser did not begin that sign-in, or began it too long ago")]
    Stale,
    #[error("the identity provider gave no usable answer: {0}")]
    Unreachable(String),
    #[error("the identity provider's token was refused: {0}")]
    InvalidToken(String),
    #[error(
        "the person is in more groups than Entra puts in a token; have it send only the groups \
         that are assigned to the application, or use app roles"
    )]
    TooManyGroups,
}

/// The claims that are not standard.
#[derive(Debug, Serialize, Deserialize)]
struct Claims {
    #[serde(flatten)]
    all: Map<String, Value>,
}

impl AdditionalClaims for Claims {}

struct Http(reqwest::Client);

impl Provider {
    pub fn new(oidc: Oidc) -> Result<Self, reqwest::Error> {
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        Ok(Self { oidc, http: Http(http.timeout(TIMEOUT).build()?), metadata: Mutex::default() })
    }

    /// Reads the provider's metadata and keys.
    pub async fn check(&self) -> Result<(), SignInError> {
        self.client().await.map(drop)
    }

    /// Returns the provider's URL to which the browser that holds `secret` is sent to sign in.
    pub(crate) async fn begin(&self, secret: &str, callback: Url) -> Result<Url, SignInError> {
        let client = self.client().await?.set_redirect_uri(RedirectUrl::from_url(callback));
        let state = derive(secret, "state");
        let nonce = derive(secret, "nonce");
        let verifier = PkceCodeVerifier::new(derive(secret, "verifier"));
        let request = client
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                || CsrfToken::new(state),
                || Nonce::new(nonce),
            )
            .add_scopes(self.oidc.scopes.iter().cloned().map(Scope::new))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&verifier));
        Ok(request.url().0)
    }

    /// Exchanges the authorization code that the browser has brought back for the person's
    /// identity.
    pub(crate) async fn finish(
        &self,
        secret: &str,
        callback: Url,
        state: &str,
        code: String,
    ) -> Result<VerifiedPerson, SignInError> {
        if hash(state) != hash(&derive(secret, "state")) {
            return Err(SignInError::Stale);
        }
        let client = self.client().await?.set_redirect_uri(RedirectUrl::from_url(callback));
        let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(unreachable)?;
        let exchange =
            exchange.set_pkce_verifier(PkceCodeVerifier::new(derive(secret, "verifier")));
        let tokens = exchange.request_async(&self.http).await.map_err(unreachable)?;

        let token = tokens.id_token().map(ToString::to_string).unwrap_or_default();
        let token: FullIdToken = token.parse().map_err(invalid)?;
        let nonce = Nonce::new(derive(secret, "nonce"));
        let verified = token.into_claims(&client.id_token_verifier(), &nonce).map_err(invalid)?;
        let mut sources = vec![json!(verified)];
        if has_left_groups_out(&sources[0], &self.oidc.groups_claim) {
            return Err(SignInError::TooManyGroups);
        }
        // Some providers keep the ID token small, and give the rest only when they are asked.
        if groups(&sources[0], &self.oidc.groups_claim).is_none()
            && let Ok(request) =
                client.user_info(tokens.access_token().clone(), Some(verified.subject().clone()))
        {
            let more: UserInfoClaims<Claims, CoreGenderClaim> =
                request.request_async(&self.http).await.map_err(unreachable)?;
            sources.push(json!(more));
        }
        let name = NAME_CLAIMS
            .iter()
            .find_map(|claim| sources.iter().find_map(|claims| claims[claim].as_str()));
        let name = name.unwrap_or_default().replace(char::is_control, " ");
        Ok(VerifiedPerson {
            subject: verified.subject().to_string(),
            name: name[..name.floor_char_boundary(limit::NAME)].to_owned(),
            groups: sources
                .iter()
                .find_map(|claims| groups(claims, &self.oidc.groups_claim))
                .unwrap_or_default(),
        })
    }

    async fn client(&self) -> Result<Client, SignInError> {
        let known = self.metadata.lock().await.clone();
        let metadata = match known.filter(|(read_at, _)| read_at.elapsed() < METADATA_LIFE) {
            Some((_, metadata)) => metadata,
            None => {
                let issuer = IssuerUrl::new(self.oidc.issuer.clone()).map_err(unreachable)?;
                let read = CoreProviderMetadata::discover_async(issuer, &self.http)
                    .await
                    .map_err(unreachable)?;
                *self.metadata.lock().await = Some((Instant::now(), read.clone()));
                read
            }
        };
        let takes_basic = (metadata.token_endpoint_auth_methods_supported())
            .is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let id = ClientId::new(self.oidc.client_id.clone());
        let secret = self.oidc.client_secret.clone().map(ClientSecret::new);
        let client = CoreClient::from_provider_metadata(metadata, id, secret);
        Ok(client.set_auth_type(if takes_basic {
            AuthType::BasicAuth
        } else {
            AuthType::RequestBody
        }))
    }
}

fn derive(secret: &str, purpose: &str) -> String {
    hex::encode(hash(&format!("{purpose} {secret}")))
}

/// Reads the groups from the claim `name`. The name is first tried whole, since it may be a URL
/// with dots in it, and then as a path. A single group may come without a list.
fn groups(claims: &Value, name: &str) -> Option<Vec<String>> {
    let nested = || name.split('.').try_fold(claims, |within, part| within.get(part));
    let claim = claims.get(name).or_else(nested)?;
    let list = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    Some(list.iter().filter_map(Value::as_str).map(str::to_owned).collect())
}

/// Past 200 groups, Entra only says where they could be read. Going on would take the person's roles away.
fn has_left_groups_out(claims: &Value, name: &str) -> bool {
    let is_elsewhere = !claims["_claim_names"][name].is_null();
    groups(claims, name).is_none()
        && (is_elsewhere || name == "groups" && claims["hasgroups"] == true)
}

fn unreachable(error: impl Error + 'static) -> SignInError {
    SignInError::Unreachable(with_causes(&error))
}

fn invalid(error: impl Error + 'static) -> SignInError {
    SignInError::InvalidToken(with_causes(&error))
}

fn with_causes(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| (*error).source());
    Vec::from_iter(causes.map(ToString::to_string)).join(": ")
}

impl<'a> AsyncHttpClient<'a> for Http {
    type Error = reqwest::Error;
    type Future = Pin<Box<dyn Future<Output = Result<HttpResponse, reqwest::Error>> + Send + 'a>>;

    fn call(&'a self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let answer = self.0.execute(request.try_into()?).await?;
            let mut response = HttpResponse::default();
            *response.status_mut() = answer.status();
            *response.headers_mut() = answer.headers().clone();
            *response.body_mut() = answer.bytes().await?.into();
            Ok(response)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_found_as_providers_send_them() {
        let claims = json!({"groups": ["a", 7, "b"], "one": "c", "realm": {"roles": ["d"]}, "https://x.example/g": ["e"]});
        let found = |name| groups(&claims, name).map(|groups| groups.join(" "));
        assert_eq!(found("groups").as_deref(), Some("a b"));
        assert_eq!(found("one").as_deref(), Some("c"));
        assert_eq!(found("realm.roles").as_deref(), Some("d"));
        assert_eq!(found("https://x.example/g").as_deref(), Some("e"));
        assert_eq!(found("realm.groups"), None);
    }

    #[test]
    fn groups_that_entra_has_left_out_are_noticed_unless_roles_are_used() {
        let claims = json!({"_claim_names": {"groups": "src1"}, "roles": ["admin"]});
        assert!(has_left_groups_out(&claims, "groups") && !has_left_groups_out(&claims, "roles"));
        assert!(has_left_groups_out(&json!({"hasgroups": true}), "groups"));
        assert!(!has_left_groups_out(&json!({}), "groups"));
    }

    #[test]
    fn claims_are_read_as_auth0_sends_them() {
        let claims = json!({
            "iss": "https://tenant.example/", "aud": "naqsha", "sub": "auth0|1", "iat": 1, "exp": 2,
            "updated_at": "2026-03-04T05:06:07.890Z", "email_verified": "true",
        });
        let read: openidconnect::IdTokenClaims<Claims, CoreGenderClaim> =
            serde_json::from_value(claims).unwrap();
        assert_eq!(
            (read.updated_at().unwrap().timestamp(), read.email_verified()),
            (1_772_600_767, Some(true))
        );
    }
}
