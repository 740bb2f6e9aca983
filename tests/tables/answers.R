# Writes answers.json, which test_against_r.py reads. Run it from this folder:
#   Rscript answers.R
# It needs the package jsonlite. The committed answers are from R 4.2.2.

library(jsonlite)
options(warn = -1)
set.seed(7)

shipped <- function(name, formula) unclass(xtabs(formula, read.csv(paste0("../../data/", name, ".csv"))))
by_row <- function(rows, ...) matrix(c(...), rows, byrow = TRUE)
flat <- function(y) as.vector(aperm(y))  # in NumPy's order
described <- function(y) list(shape = dim(y), counts = flat(y))
drawn <- function(shape, mean) array(rpois(prod(shape), mean * runif(prod(shape), 0.3, 1.7)), shape)

berkeley <- shipped("ucb_admissions", count ~ department + gender + admit)
florida <- shipped("death_penalty", count ~ victim + defendant + death_penalty)

two_way <- list(
  streptomycin = shipped("streptomycin", count ~ arm + improved),
  caithness = shipped("caithness_eye_hair", count ~ eye + hair),
  berkeley_summed = apply(berkeley, 2:3, sum),
  florida_black_victims = florida[1, , ],
  florida_four_groups = matrix(florida, 4),
  tea = by_row(2, 3, 1, 1, 3),
  diagonal = by_row(2, 5, 0, 0, 5),
  two_individuals = by_row(2, 0, 1, 1, 0),
  independent = by_row(2, 10, 20, 30, 60),
  closer_than_a_half = by_row(2, 10, 10, 10, 11),
  rare_event = by_row(2, 3, 1e7, 10, 1e7),
  tiny_pvalue = by_row(2, 300, 2, 1, 300),
  job_satisfaction = matrix(c(1, 2, 1, 0, 3, 3, 6, 1, 10, 10, 14, 9, 6, 7, 12, 11), 4),
  many_ties = by_row(3, 3, 1, 1, 1, 3, 1, 1, 1, 3),
  identity = 3 * diag(5),
  lone_individual = by_row(3, 1, 0, 0, 0, 10, 9, 0, 9, 11),
  long = drawn(c(2, 12), 4), tall = drawn(c(7, 3), 3), square = drawn(c(3, 3), 25),
  sparse = drawn(c(5, 5), 1.3) + diag(5)
)

tests_of <- function(y, name) {
  plain <- chisq.test(y, correct = FALSE)
  found <- c(described(y), list(
    pearson = unname(c(plain$statistic, plain$parameter, plain$p.value)),
    corrected = chisq.test(y)$p.value, g = loglin(y, list(1, 2), print = FALSE)$lrt,
    expected = flat(plain$expected), residuals = flat(plain$residuals), standardised = flat(plain$stdres)))
  if (name != "caithness") found$fisher <- fisher.test(y, workspace = 2e7, conf.int = FALSE)$p.value
  if (length(y) == 4) {
    for (side in c("less", "greater")) found[[side]] <- fisher.test(y, alternative = side)$p.value
    exact <- fisher.test(y, conf.level = 0.9)
    found$conditional <- unname(c(exact$estimate, exact$conf.int))
  }
  found
}

# Strata are on the first axis. R has no Breslow-Day test, so it is written out here with a root finder.
stratified <- list(berkeley = berkeley, florida = florida, many_small = drawn(c(40, 2, 2), 2) + c(1, 0),
                   large = drawn(c(4, 2, 2), 5000))
stratified$many_small[, 1, 1] <- stratified$many_small[, 1, 1] + 1
stratified$many_small[, 2, 2] <- stratified$many_small[, 2, 2] + 1
stratified$zero_in_each <- aperm(array(c(4, 2, 0, 5, 3, 0, 1, 6, 2, 1, 0, 2), c(2, 2, 3)), c(3, 1, 2))

breslow_day <- function(y, psi) {
  parts <- apply(y, 3, function(t) {
    cells <- function(d) t - d * c(1, -1, -1, 1)
    gap <- function(d) { m <- cells(d); m[1] * m[4] - psi * m[2] * m[3] }
    d <- uniroot(gap, c(-min(t[2:3]), min(t[c(1, 4)])), tol = 1e-13)$root
    c(d, 1 / sum(1 / cells(d)))
  })
  sum(parts[1, ]^2 / parts[2, ]) - sum(parts[1, ])^2 / sum(parts[2, ])
}

mantel_of <- function(strata) {
  y <- aperm(strata, c(2, 3, 1)) * 1.0
  plain <- mantelhaen.test(y, correct = FALSE, conf.level = 0.9)
  finite <- is.finite(plain$estimate)
  c(described(strata), list(
    test = unname(c(plain$statistic, plain$p.value, plain$estimate)),
    interval = as.vector(if (finite) plain$conf.int else mantelhaen.test(y, exact = TRUE, conf.level = 0.9)$conf.int),
    corrected = mantelhaen.test(y)$p.value,
    greater = mantelhaen.test(y, correct = FALSE, alternative = "greater")$p.value,
    homogeneity = if (finite) breslow_day(y, plain$estimate) else NA))
}

zero_margin <- berkeley
zero_margin[2, 1, ] <- 0
three <- list(list(1, 2, 3), list(1:2, 3), list(1:2, c(1, 3)), list(1:2, c(1, 3), 2:3), list(1:3), list(1:2))
four <- list(list(1:2, 2:3, 3:4), list(1:2, 2:3, 3:4, c(1, 4)), list(1:3, 2:4), combn(4, 3, simplify = FALSE))
models_of <- function(y, models) lapply(models, function(margins) {
  fit <- loglin(y, margins, fit = TRUE, print = FALSE, eps = 1e-11, iter = 5000)
  c(described(y), list(margins = lapply(margins, function(m) I(m - 1)), deviance = fit$lrt, df = fit$df,
                       fitted = flat(fit$fit)))
})

write_json(list(
  two_way = Map(tests_of, two_way, names(two_way)),
  stratified = lapply(stratified, mantel_of),
  loglinear = c(models_of(berkeley, three), models_of(florida, three), models_of(zero_margin, three),
                models_of(drawn(c(2, 3, 2, 3), 12), four))
), "answers.json", auto_unbox = TRUE, digits = I(13), na = "string")
