//! A GitHub App, which trades a signed claim for a token that is good for one repository and one hour.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use reqwest::Method;
use ring::{
    digest::{SHA256, digest},
    rand::SystemRandom,
    signature::{RSA_PKCS1_SHA256, RsaKeyPair},
};
use rustls_pki_types::{PrivateKeyDer, pem::PemObject};
use serde_json::json;

use crate::{
    address::Address,
    error::{Error, unexpected},
    fields::text_of,
    http::{Connections, Session},
};

pub struct App<'a> {
    pub id: &'a str,
    /// In PEM.
    pub key: &'a str,
}

/// What a token is for. It can do no more than that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Api,
    Fetch,
    Push,
}

impl App<'_> {
    /// The error says what is wrong with the key.
    pub fn key_pair(&self) -> Result<RsaKeyPair, &'static str> {
        let pair = match PrivateKeyDer::from_pem_slice(
            self.key.trim_start_matches('\u{feff}').trim().as_bytes(),
        ) {
            Ok(PrivateKeyDer::Pkcs1(key)) => RsaKeyPair::from_der(key.secret_pkcs1_der()).ok(),
            Ok(PrivateKeyDer::Pkcs8(key)) => RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).ok(),
            _ => None,
        };
        pair.ok_or("is not a private RSA key in PEM, with its line breaks, as GitHub gives one out")
    }

    /// GitHub takes one that ends at most ten minutes from now, and its clock may differ from ours.
    fn claim(&self) -> Result<String, Error> {
        let unusable = |why| Error::Refused(None, format!("the app's key {why}"));
        let (pair, now) = (self.key_pair().map_err(unusable)?, chrono::Utc::now().timestamp());
        let parts = [
            json!({"alg": "RS256", "typ": "JWT"}),
            json!({"iss": self.id.trim(), "iat": now - 60, "exp": now + 480}),
        ];
        let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let mut signature = vec![0; pair.public().modulus_len()];
        pair.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature)
            .map_err(|_| unusable("cannot sign"))?;
        Ok(format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature)))
    }
}

impl Connections {
    pub async fn app_session(
        &self,
        address: Address,
        app: &App<'_>,
        purpose: Purpose,
    ) -> Result<Session<'_>, Error> {
        // An app's id is no secret, so a token is found again only with the key.
        let account = format!("{} {}", app.id, hex::encode(digest(&SHA256, app.key.as_bytes())));
        let cached_as = format!("{account} {purpose:?} {}", address.url(""));
        let token = match self.installation_tokens.get(&cached_as) {
            Some(token) => token,
            None => {
                let mut as_app = self.session(address.clone(), &app.claim()?);
                as_app.account.clone_from(&account);
                let token = as_app.installation_token(purpose).await?;
                self.installation_tokens.insert(cached_as.clone(), token.clone());
                token
            }
        };
        let mut session = self.session(address, &token);
        (session.account, session.cached_as) = (account, Some(cached_as));
        Ok(session)
    }
}

impl Session<'_> {
    pub fn into_token(self) -> String {
        self.token
    }

    async fn installation_token(&self, purpose: Purpose) -> Result<String, Error> {
        let installation = self.get("/installation").await.map_err(|error| match error {
            Error::Refused(status, said) => {
                let why =
                    "the app is not installed on the repository, or its id or its key is wrong";
                Error::Refused(status, format!("{why}: {said}"))
            }
            later => later,
        })?;
        let mut request = json!({"repositories": [self.address.project.rsplit('/').next()]});
        match purpose {
            Purpose::Api => {}
            Purpose::Fetch => request["permissions"] = json!({"contents": "read"}),
            // Asking for more than the installation has is refused.
            Purpose::Push if installation["permissions"]["workflows"] == "write" => {
                request["permissions"] = json!({"contents": "write", "workflows": "write"})
            }
            Purpose::Push => request["permissions"] = json!({"contents": "write"}),
        }
        let url = format!(
            "{}/app/installations/{}/access_tokens",
            self.address.root,
            text_of(&installation["id"])
        );
        let token = text_of(&self.write(Method::POST, &url, request).await?["token"]);
        if token.is_empty() { Err(unexpected("a token")) } else { Ok(token) }
    }
}
