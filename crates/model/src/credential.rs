//! How a request proves who sent it: with a key, or with the identity that a cloud gives this machine.

use std::{path::PathBuf, sync::Arc, time::Duration};

use azure_core::credentials::TokenCredential;
use azure_identity::{
    ClientSecretCredential, ManagedIdentityCredential, ManagedIdentityCredentialOptions,
    UserAssignedId, WorkloadIdentityCredential,
};
use reqsign::{aws, google};
use reqwest::{Body, Request, header::HeaderValue};
use sha2::{Digest, Sha256};

use crate::{Cloud, Endpoint, Error, Fault, Protocol};

/// How long a cloud's token service may take.
const TOKEN_TIME: Duration = Duration::from_secs(30);
const FOUNDRY_SCOPE: &str = "https://ai.azure.com/.default";
const AZURE_OPENAI_SCOPE: &str = "https://cognitiveservices.azure.com/.default";

pub enum Credential {
    None,
    Key(Key),
    Aws(aws::DefaultSigner),
    Google(google::DefaultSigner),
    Azure(Arc<dyn TokenCredential>),
}

pub enum Key {
    Variable {
        name: String,
        value: String,
    },
    /// It is read at each use, so a new key needs no restart.
    File(PathBuf),
}

impl Credential {
    /// Looks where that cloud's own tools do. Nothing is fetched before the first request.
    pub fn of_machine(cloud: &Cloud) -> Result<Self, Error> {
        Ok(match cloud {
            Cloud::Bedrock { region } => {
                Self::Aws(aws::default_signer(reqsign::default_context(), "bedrock-mantle", region))
            }
            Cloud::Vertex { .. } => {
                Self::Google(google::default_signer(reqsign::default_context(), "aiplatform"))
            }
            Cloud::Azure => Self::Azure(azure_identity().map_err(unavailable)?),
        })
    }

    pub fn key(&self) -> Result<Option<String>, Error> {
        match self {
            Self::Key(Key::Variable { value, .. }) => Ok(Some(value.clone())),
            Self::Key(Key::File(path)) => {
                let about = |why: &dyn ToString| format!("{}: {}", path.display(), why.to_string());
                let bytes = std::fs::read(path).map_err(|error| unavailable(about(&error)))?;
                let key = encoding_rs::UTF_8.decode(&bytes).0.trim().to_owned();
                match !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()) {
                    true => Ok(Some(key)),
                    false => Err(unavailable(about(&"it must hold one key, and nothing else"))),
                }
            }
            Self::None | Self::Aws(_) | Self::Google(_) | Self::Azure(_) => Ok(None),
        }
    }

    /// What an operator should look at if it is refused.
    pub(crate) fn source(&self) -> String {
        match self {
            Self::None => "the model's settings, which give it no key".to_owned(),
            Self::Key(Key::Variable { name, .. }) => name.clone(),
            Self::Key(Key::File(path)) => path.display().to_string(),
            Self::Aws(_) => "the runner's AWS identity".to_owned(),
            Self::Google(_) => "the runner's Google identity".to_owned(),
            Self::Azure(_) => "the runner's Entra identity".to_owned(),
        }
    }
}

impl Endpoint {
    pub(crate) async fn authorize(&self, request: Request) -> Result<Request, Error> {
        let (mut head, body) = http::Request::<Body>::try_from(request)?.into_parts();
        let timed = tokio::time::timeout(TOKEN_TIME, self.sign(&mut head, &body)).await;
        timed.map_err(|_| unavailable(format!("{} gave no token", self.credential.source())))??;
        Ok(http::Request::from_parts(head, body).try_into()?)
    }

    async fn sign(&self, head: &mut http::request::Parts, body: &Body) -> Result<(), Error> {
        let (header, value) = match &self.credential {
            Credential::None => return Ok(()),
            Credential::Aws(signer) => {
                let hash = hex::encode(Sha256::digest(body.as_bytes().unwrap_or_default()));
                head.extensions.insert(aws::PayloadHash::new(hash).map_err(unavailable)?);
                return signer.sign(head, None).await.map_err(unavailable);
            }
            Credential::Google(signer) => {
                return signer.sign(head, None).await.map_err(unavailable);
            }
            Credential::Azure(identity) => {
                let scope = if self.protocol == Protocol::Anthropic {
                    FOUNDRY_SCOPE
                } else {
                    AZURE_OPENAI_SCOPE
                };
                let token = identity.get_token(&[scope], None).await.map_err(unavailable)?;
                ("authorization", format!("Bearer {}", token.token.secret()))
            }
            Credential::Key(_) => {
                let key = self.credential.key()?.unwrap_or_default();
                match (&self.cloud, self.protocol) {
                    (None | Some(Cloud::Azure), Protocol::Anthropic) => ("x-api-key", key),
                    (Some(Cloud::Azure), _) => ("api-key", key),
                    _ => ("authorization", format!("Bearer {key}")),
                }
            }
        };
        let mut value = HeaderValue::try_from(value)
            .map_err(|_| unavailable(format!("{} is not plain text", self.credential.source())))?;
        value.set_sensitive(true);
        head.headers.insert(header, value);
        Ok(())
    }
}

/// The crate has no chain of its own, so this goes by the variables that Azure's other SDKs read.
fn azure_identity() -> azure_core::Result<Arc<dyn TokenCredential>> {
    let variable = |name| std::env::var(name).ok().filter(|value: &String| !value.is_empty());
    let client = variable("AZURE_CLIENT_ID");
    Ok(if let Some(secret) = variable("AZURE_CLIENT_SECRET") {
        let tenant = variable("AZURE_TENANT_ID").unwrap_or_default();
        ClientSecretCredential::new(&tenant, client.unwrap_or_default(), secret.into(), None)?
    } else if variable("AZURE_FEDERATED_TOKEN_FILE").is_some() {
        WorkloadIdentityCredential::new(None)?
    } else {
        let user_assigned_id = client.map(UserAssignedId::ClientId);
        let options = ManagedIdentityCredentialOptions { user_assigned_id, ..Default::default() };
        ManagedIdentityCredential::new(Some(options))?
    })
}

fn unavailable(why: impl ToString) -> Error {
    let why = why.to_string();
    Error::new(Fault::NoCredential, format!("the model's credential cannot be had: {why}"))
}
