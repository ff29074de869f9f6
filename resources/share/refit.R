# Fits the report's models again, with other software, and sets each result beside the report's.
#
#     Rscript refit.R [OUTCOME ...]
#
# It needs glmmTMB and lme4, reads only this folder, and prints CSV. Name outcomes to fit only those.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
if (length(script)) setwd(dirname(gsub("~+~", " ", script, fixed = TRUE)))

# Names stay text, even "NA" or "01".
read <- function(file) {
  read.csv(file, colClasses = "character", na.strings = character(), check.names = FALSE,
           encoding = "UTF-8")
}
table_of <- function(name) read(sprintf("data/description-%s_data.csv", name))

# A conditional logit is a Poisson model with a free intercept for each choice. Here those
# intercepts are random with a fixed, very large SD, which keeps them sparse.
preference <- function(wanted) {
  rows <- table_of("choices")
  head <- rows$head == "True"
  columns <- grep("^source:", names(rows), value = TRUE)
  sources <- setNames(paste0("source", seq_along(columns)), sub("^source:", "", columns))
  x <- setNames(data.frame((rows[columns] == "True" & !head) + 0), sources)
  x$head <- head + 0
  varying <- names(x)[colSums(x) > 0]
  for (name in c("position", "exact_match", "query_match", "question_match", "further_matches")) {
    x[[name]] <- as.numeric(rows[[name]])
  }
  # A head row stands for other terms in each condition.
  condition <- match(rows$condition, unique(rows$condition))
  for (other in seq_len(max(condition))[-1]) x[[paste0("head", other)]] <- head * (condition == other)
  first_of_choice <- match(rows$choice, rows$choice)
  fixed <- names(x)[vapply(x, function(values) any(values != values[first_of_choice]), TRUE)]
  d <- cbind(x, chosen = (rows$chosen == "True") + 0, rows[c("choice", "person", "question")],
             row = paste(rows$question, head, rows$text))
  formula <- sprintf(
    "chosen ~ 0 + %s + (1 | choice) + diag(0 + %2$s | person) + diag(0 + %2$s | question) + (1 | row)",
    paste(fixed, collapse = " + "), paste(varying, collapse = " + ")
  )
  free <- 2 * length(varying) + 1
  fit <- glmmTMB::glmmTMB(
    as.formula(formula), family = poisson, data = d,
    start = list(theta = c(log(1000), rep(-1, free))), map = list(theta = factor(c(NA, 1:free)))
  )
  beta <- glmmTMB::fixef(fit)$cond
  covariance <- as.matrix(vcov(fit)$cond)[names(beta), names(beta)]
  t(mapply(function(first, second, enclosing) {
    # A source that holds nearly all the terms of the other is the baseline of that pair.
    weight <- function(source) (names(beta) == sources[[source]]) * (source != enclosing)
    exp(contrast(weight(first) - weight(second), beta, covariance))
  }, wanted$first, wanted$second, wanted$enclosing))
}

contrast <- function(weights, estimates, covariance) {
  sum(weights * estimates) + c(0, -1, 1) * qnorm(0.975) * sqrt(drop(weights %*% covariance %*% weights))
}

attempts <- function(outcome) {
  d <- table_of("attempts")
  d$value <- as.numeric(d[[outcome]])
  d[!is.na(d$value), c("value", "person", "question", "condition")]
}

# A linear mixed model with crossed subjects and questions, each of which may differ by condition.
# Those differences add up to zero: they are slopes, of one variance, on orthonormal contrasts.
mixed_model <- function(d) {
  d <- aggregate(value ~ person + question + condition, d, mean)
  d$condition <- factor(d$condition)
  d$by_condition <- contr.poly(nlevels(d$condition))[d$condition, , drop = FALSE]
  # A part that the design cannot tell from another is left to that other.
  parts <- c("(1 | person)", "(1 | question)")
  for (unit in c("person", "question")) {
    cells <- nrow(unique(d[c(unit, "condition")]))
    if (cells > length(unique(d[[unit]])) && cells < nrow(d)) {
      parts <- c(parts, sprintf("(0 + by_condition | %s)", unit))
    }
  }
  model <- lme4::lFormula(reformulate(c("0", "condition", parts), "value"), d,
                          control = lme4::lmerControl(check.nobs.vs.nRE = "ignore"))
  terms <- model$reTrms
  sizes <- lengths(terms$cnms)
  theta <- function(sds) rep(sds, sizes * (sizes + 1) / 2) * (terms$lower == 0)
  deviance <- do.call(lme4::mkLmerDevfun, model)
  best <- minqa::bobyqa(rep(0.5, length(sizes)), function(sds) deviance(theta(sds)), lower = 0)
  deviance(theta(best$par))
  found <- list(par = theta(best$par), fval = best$fval, conv = best$ierr)
  fit <- lme4::mkMerMod(environment(deviance), found, terms, model$fr)
  by_question <- names(sizes) == "question" & vapply(terms$cnms, `[`, "", 1) != "(Intercept)"
  list(fit = fit, data = d, suiting = sum(best$par[by_question] * sigma(fit))^2)
}

measure <- function(wanted) {
  d <- attempts(wanted$outcome[1])
  model <- mixed_model(d[d$condition %in% c(wanted$first, wanted$second), ])
  fit <- model$fit
  d <- model$data
  # The model takes all conditions to vary alike. As in Welch's test, each pair's own spread counts.
  sizes <- tabulate(d$condition)
  within <- tapply(d$value, d$condition, function(values) mean((values - mean(values))^2))
  spreads <- pmax(within / weighted.mean(within, sizes), 0.1)
  t(mapply(function(first, second) {
    weights <- (levels(d$condition) == first) - (levels(d$condition) == second)
    scale <- weighted.mean(spreads, weights^2 / sizes)
    contrast(weights, lme4::fixef(fit), as.matrix(vcov(fit)) * scale)
  }, wanted$first, wanted$second))
}

# What a point more of a block's difficulty does to the response that follows it.
slope <- function(responses, rated, paired) {
  mixes <- aggregate(question ~ person + condition, rated, function(q) toString(sort(unique(q))))
  # Where blocks hold many different mixes of questions, everyone's ratings give the difficulty.
  if (paired && 2 * length(unique(mixes$question)) > nrow(mixes)) {
    rated$value <- ave(rated$value, rated$condition, rated$question)
  }
  blocks <- merge(responses, aggregate(cbind(difficulty = value) ~ person + condition, rated, mean))
  fit <- lm(reformulate(c(if (paired) "person", "condition", "difficulty"), "value"), blocks)
  sum(coef(fit)["difficulty"], na.rm = TRUE)
}

# A questionnaire's scale: a paired t-test within subjects, and Welch's between them. Questions may
# happen to suit one condition. The ratings of difficulty show how far, and that joins the error.
item <- function(wanted) {
  d <- table_of("ratings")
  d <- aggregate(cbind(value = as.numeric(value)) ~ person + condition, d[d$item == wanted$outcome[1], ], mean)
  values <- tapply(d$value, d[c("person", "condition")], mean)
  paired <- wanted$model[1] == "paired"
  rated <- attempts("rating")
  questions <- tapply(rated$question, rated$condition, function(q) length(unique(q)))
  # Ratings that are too few or all alike have no model, and add nothing.
  suiting <- if (startsWith(wanted$outcome[1], "before.")) 0 else {
    tryCatch(mixed_model(rated)$suiting * slope(d, rated, paired)^2, error = function(e) 0)
  }
  t(mapply(function(first, second) {
    test <- t.test(values[, first], values[, second], paired = paired)
    met <- questions[c(first, second)]
    parts <- test$stderr^2
    df <- test$parameter
    if (isTRUE(min(met) > 1)) {
      parts <- c(parts, suiting * sum(1 / met))
      df <- sum(parts)^2 / sum(parts^2 / c(df, min(met) - 1))
    }
    mean(test$conf.int) + c(0, -1, 1) * qt(0.975, df) * sqrt(sum(parts))
  }, wanted$first, wanted$second))
}

results <- read("results.csv")
if (length(commandArgs(TRUE))) results <- results[results$outcome %in% commandArgs(TRUE), ]
refitted <- matrix(NA, nrow(results), 3, dimnames = list(NULL, c("refit", "refit_low", "refit_high")))
for (rows in split(seq_len(nrow(results)), paste(results$model, results$outcome))) {
  fit <- switch(results$model[rows[1]], choices = preference, attempts = measure, item)
  refitted[rows, ] <- signif(fit(results[rows, ]), 5)
}
shown <- c("outcome", "first", "second", "estimate", "low", "high")
write.csv(cbind(results[shown], refitted), row.names = FALSE)
