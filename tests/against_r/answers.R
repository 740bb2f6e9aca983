# Writes data.csv and answers.json, which test_grid.py reads. Run it from this folder:
#   Rscript answers.R
# It needs the packages MASS, statmod, sandwich and jsonlite. The committed answers are from R 4.2.2.

suppressMessages({ library(MASS); library(statmod); library(sandwich); library(jsonlite) })
options(warn = -1)
set.seed(1)

n <- 48
d <- data.frame(x = round(runif(n), 2), z = round(runif(n), 2), g = rep(c("a", "b", "c"), n / 3),
                w = sample(2:6, n, TRUE), o = round(runif(n), 2), trials = sample(15:30, n, TRUE))
level <- 1 + 0.5 * d$x + 0.2 * d$z + 0.15 * (d$g == "b")
d$amount <- round(rgamma(n, 25, 25 / (2 * level)), 3)
d$count <- rnbinom(n, mu = 25 * level, size = 15)
d$rate <- rpois(n, 8 * level * d$w) / d$w
d$s <- rbinom(n, d$trials, 0.3 * level)
write.csv(d, "data.csv", row.names = FALSE)
d <- read.csv("data.csv")
new <- data.frame(x = c(0.2, 0.9), z = c(0.7, 0.4), g = c("c", "b"), o = c(0.1, 0.8))
shown <- c(1, 17, 48)  # the rows whose residuals and influence are kept

# R stops on the deviance, which leaves half the digits of a slowly converging fit in doubt.
# Restarting from the answer a number of times supplies them.
tight <- glm.control(epsilon = 1e-15, maxit = 100)
settled <- function(X, y, w, offset, family, start = NULL) {
  for (k in 1:12) {
    fit <- glm.fit(X, y, w, start, offset = offset, family = family, control = tight)
    start <- fit$coefficients
  }
  fit
}

# Fit any design, estimating theta for the negative binomial. `minus2` is what a test compares.
refit <- function(case, X, offset) {
  family <- case$family
  start <- qr.coef(qr(X), case$eta - offset)
  if (!family$validmu(family$linkinv(offset + X %*% start))) start <- NULL
  fit <- settled(X, case$y, case$w, offset, family, start)
  if (!case$nb) return(c(fit, minus2 = fit$deviance))
  for (k in 1:8) {
    mu <- fit$fitted.values
    slope <- function(t) sum(digamma(t + case$y) - digamma(t) + log(t / (t + mu)) + (mu - case$y) / (t + mu))
    theta <- uniroot(slope, c(0.5, 2000), tol = 1e-13)$root
    family <- do.call(negative.binomial, list(theta, case$family$link))
    fit <- settled(X, case$y, case$w, offset, family, fit$coefficients)
  }
  c(fit, theta = theta, minus2 = -2 * sum(dnbinom(case$y, mu = fit$fitted.values, size = theta, log = TRUE)))
}

# confint() interpolates a coarse profile, so the limits are found here by root finding.
profile_limits <- function(case, fit, X, j, se, phi, cut) {
  root <- function(b) sqrt(max(refit(case, X[, -j], case$offset + b * X[, j])$minus2 - fit$minus2, 0) / phi) - cut
  sapply(c(-1, 1), function(side) uniroot(root, fit$coefficients[j] + side * c(0.9, 1.1) * cut * se, extendInt = "yes", tol = 1e-11 * se)$root)
}

# logLik() does not maximise over the dispersion, and treats weights as frequencies.
true_loglik <- function(name, y, mu, w) {
  over_phi <- function(f) optimize(function(u) sum(f(w / exp(u))), c(-12, 5), maximum = TRUE, tol = 1e-10)$objective
  switch(name,
    gaussian = over_phi(function(k) dnorm(y, mu, sqrt(1 / k), log = TRUE)),
    gamma = over_phi(function(k) dgamma(y, k, k / mu, log = TRUE)),
    inverse_gaussian = over_phi(function(k) dinvgauss(y, mu, shape = k, log = TRUE)),
    poisson = sum(dpois(round(w * y), w * mu, log = TRUE)),
    binomial = sum(dbinom(round(w * y), w, mu, log = TRUE)),
    NA)
}

answer <- function(name, link, weighted, offset, terms) {
  r_link <- if (link == "inverse_squared") "1/mu^2" else link
  nb <- name == "negative_binomial"
  maker <- switch(name, gamma = "Gamma", inverse_gaussian = "inverse.gaussian", name)
  family <- if (nb) do.call(negative.binomial, list(15, r_link)) else do.call(maker, list(r_link))
  response <- if (grepl("^(quasi)?binomial", name)) "cbind(s, trials - s)" else
    if (grepl("poisson", name)) (if (weighted) "rate" else "count") else if (nb) "count" else "amount"
  size <- if (link %in% c("inverse", "inverse_squared")) 0.02 else 0.1
  text <- paste(response, "~", terms, if (offset) sprintf("+ offset(%g * o)", size))
  d$prior <- if (weighted) d$w else rep(1, n)
  m <- glm(as.formula(text), family, d, weights = prior, control = tight)
  X <- model.matrix(m)
  case <- list(family = family, nb = nb, y = m$y, w = m$prior.weights, eta = m$linear.predictors,
               offset = if (offset) m$offset else rep(0, n))
  fit <- refit(case, X, case$offset)
  m <- glm(as.formula(text), fit$family, d, weights = prior, start = fit$coefficients, control = tight)
  known <- nb || name %in% c("binomial", "poisson")
  phi <- if (known) 1 else summary(m)$dispersion
  table <- summary(m, dispersion = if (known) 1)$coefficients
  df <- if (known) Inf else m$df.residual

  # Tables: each step is refitted to full precision, and every F uses the Pearson dispersion.
  owner <- attr(X, "assign")
  part <- function(keep) refit(case, X[, keep, drop = FALSE], case$offset)
  test <- function(change, k) c(k, change, change / phi / (if (known) 1 else k), pf(change / phi / k, k, df, lower.tail = FALSE))
  ladder <- lapply(0:max(owner), function(k) part(owner <= k))
  sequential <- t(sapply(1:max(owner), function(k) test(ladder[[k]]$minus2 - ladder[[k + 1]]$minus2, sum(owner == k))))
  rao <- sapply(1:max(owner), function(k) {
    small <- ladder[[k]]
    sum(small$weights * lm.wfit(X[, owner <= k], small$residuals, small$weights)$fitted.values^2) / phi / (if (known) 1 else sum(owner == k))
  })
  dropped <- t(sapply(match(drop.scope(m), labels(terms(m))), function(k) test(part(owner != k)$minus2 - fit$minus2, sum(owner == k))))

  link_scale <- predict(m, new, se.fit = TRUE, dispersion = phi)
  on_response <- predict(m, new, type = "response", se.fit = TRUE, dispersion = phi)
  infl <- influence(m)
  measures <- influence.measures(m)$infmat[shown, ]
  p <- ncol(X)
  list(
    family = name, link = link, formula = text, weighted = weighted,
    params = table[, 1], se = table[, 2], pvalue = table[, 4], dispersion = phi,
    deviance = m$deviance, null_deviance = settled(X[, 1, drop = FALSE], case$y, case$w, case$offset, fit$family, mean(case$eta))$deviance,
    loglik = if (nb) -fit$minus2 / 2 else true_loglik(name, case$y, fitted(m), case$w), theta = if (nb) fit$theta else NA,
    anova = sequential, rao = rao, drop1 = dropped,
    profile = sapply(c(2, p), function(j) profile_limits(case, fit, X, j, table[j, 2], phi, qt(0.975, df))),
    link_prediction = cbind(link_scale$fit, link_scale$se.fit), prediction = cbind(on_response$fit, on_response$se.fit),
    residuals = c(
      lapply(c(deviance = "deviance", pearson = "pearson", working = "working", response = "response"), function(k) residuals(m, k)[shown]),
      list(partial = residuals(m, "partial")[shown, ],
           standardised = (infl$dev.res / sqrt(phi * (1 - infl$hat)))[shown],
           standardised_pearson = (infl$pear.res / sqrt(phi * (1 - infl$hat)))[shown],
           studentised = (rstudent(m) * if (nb) infl$sigma else 1)[shown]),
      if (name == "gamma") list(quantile = qresiduals(m)[shown])),
    influence = cbind(measures[, "hat"], cooks.distance(m, dispersion = phi)[shown], measures[, c("dffit", "cov.r")], measures[, 1:p]),
    sandwich = sapply(c("HC0", "HC3"), function(k) sqrt(diag(vcovHC(m, k))))
  )
}

links <- list(
  gaussian = c("identity", "log", "inverse"),
  binomial = c("logit", "probit", "cloglog", "cauchit", "log", "identity"),
  poisson = c("log", "identity", "sqrt"),
  gamma = c("inverse", "log", "identity"),
  inverse_gaussian = c("inverse_squared", "inverse", "log", "identity"),
  negative_binomial = c("log", "sqrt", "identity"),
  quasibinomial = c("logit", "probit"),
  quasipoisson = c("log", "sqrt"))

lines <- c()
for (name in names(links)) for (link in links[[name]]) for (weighted in c(FALSE, TRUE))
  for (offset in c(FALSE, TRUE)) for (terms in c("x + z", "x * g + z")) {
    # glm.nb takes weights to be frequencies; likeli's are precisions, and are tested by formula.
    if (name == "negative_binomial" && weighted) next
    lines <- c(lines, toJSON(answer(name, link, weighted, offset, terms), digits = I(10), auto_unbox = TRUE, na = "null"))
  }
writeLines(c("[", paste0(lines, c(rep(",", length(lines) - 1), "")), "]"), "answers.json")
