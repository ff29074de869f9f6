# Rscript fit.R choices.csv.gz attempts.csv.gz: both mixed models, a named figure on each line.
suppressMessages({library(glmmTMB); library(lme4)})
files <- commandArgs(TRUE)
say <- function(name, values) cat(name, format(values, digits = 8), "\n")

# A conditional logit is a Poisson model with a free intercept for each choice. Those intercepts are
# random with a fixed, very large SD, since that keeps them sparse and integrates them out exactly.
d <- read.csv(files[1])
d$row <- factor(paste(d$question, d$text, d$head))
seconds <- system.time(choices <- glmmTMB(
  chosen ~ 0 + HUM + HS + TT + head + position + exact_match + query_match + question_match +
    (1 | choice) + diag(0 + HUM + HS + TT + head | subject) +
    diag(0 + HUM + HS + TT + head | question) + (1 | row),
  family = poisson, data = d,
  start = list(theta = c(log(1000), rep(-1, 9))), map = list(theta = factor(c(NA, 1:9)))
))
sds <- exp(getME(choices, "theta"))
say("cpu_seconds", seconds[["user.self"]] + seconds[["sys.self"]])
say("coefficients", fixef(choices)$cond)
say("errors", sqrt(diag(vcov(choices)$cond)))
say("subject_sd", sds[2:5])
say("question_sd", sds[6:9])
say("term_sd", sds[10])

means <- lmer(
  value ~ 0 + factor(condition) + (1 | subject) + (1 | subject:condition) + (1 | question) +
    (1 | question:condition),
  data = read.csv(files[2])
)
parts <- as.data.frame(VarCorr(means))
order <- c("subject", "subject:condition", "question", "question:condition", "Residual")
say("means", fixef(means))
say("mean_errors", sqrt(diag(vcov(means))))
say("attempt_sd", parts$sdcor[match(order, parts$grp)])
