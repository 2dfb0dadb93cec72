(** From a bound on the exponential moments to a bound on the tail. *)
From MTL Require Export Zhang.Independence.

(** V plays the part of the sum of the squared differences in McDiarmid's inequality. *)
Definition subgaussian {A} (E : (A -> R) -> R) F V := forall rate, 0 < rate ->
  E (fun x => exp (rate * F x)) <= exp (rate * E F + rate * rate * V / 8).

(** Markov's inequality for exp (rate F), at the best rate. *)
Theorem chernoff {A E} (H : @expect A E) F V epsilon : subgaussian E F V -> 0 < V -> 0 < epsilon ->
  chance_le E (fun _ => epsilon) (fun x => F x - E F) <= exp (- (2 * epsilon ^ 2 / V)).
Proof.
  intros HF HV Hepsilon. set (rate := 4 * epsilon / V).
  assert (Hrate : 0 < rate) by (apply Rdiv_lt_0_compat; lra).
  apply Rle_trans with (E (fun x => exp (- rate * (E F + epsilon)) * exp (rate * F x))).
  - apply (E_le H). intros x. rewrite <- exp_plus. destruct Rle_dec.
    + rewrite <- exp_0. apply exp_le. nra.
    + apply Rlt_le, exp_pos.
  - rewrite (E_scal H). eapply Rle_trans.
    + apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|now apply HF].
    + rewrite <- exp_plus. right. f_equal. unfold rate. field. lra.
Qed.

(** The same, solved for the deviation at the confidence 1 - delta. *)
Corollary confidence {A E} (H : @expect A E) F V delta X Y :
  subgaussian E F V -> 0 < V -> 0 < delta < 1 ->
  (forall x, F x <= E F + sqrt (V * ln (1 / delta) / 2) -> X x <= Y x) ->
  1 - delta <= chance_le E X Y.
Proof.
  intros HF HV Hdelta Hevent. unfold Rdiv at 2 in Hevent.
  rewrite Rmult_1_l, ln_Rinv in Hevent by lra.
  assert (ln delta < 0) by (rewrite <- ln_1; apply ln_increasing; lra).
  set (epsilon := sqrt _) in Hevent.
  pose proof (chernoff H F V epsilon HF HV ltac:(apply sqrt_lt_R0; nra)) as Htail.
  replace (- _) with (ln delta) in Htail by (unfold epsilon; rewrite pow2_sqrt by nra; field; lra).
  rewrite exp_ln in Htail by lra. set (bad := chance_le _ _ _) in Htail.
  enough (E (fun _ => 1) - bad <= chance_le E X Y) as Hrest by (rewrite (E_const H) in Hrest; lra).
  unfold bad, chance_le. rewrite <- (E_sub H). apply (E_le H). intros x.
  specialize (Hevent x). repeat destruct Rle_dec; lra.
Qed.

Lemma certain {A E} (H : @expect A E) delta X Y :
  0 <= delta -> (forall x, X x <= Y x) -> 1 - delta <= chance_le E X Y.
Proof.
  intros Hdelta Hsure. rewrite <- (E_const H (1 - delta)). apply (E_le H). intros x.
  specialize (Hsure x). destruct Rle_dec; lra.
Qed.

(** The deviation for n equal differences c, as the papers write it. *)
Lemma deviation_of_mean n c L : 0 < n -> 0 <= c ->
  sqrt (n * c ^ 2 * L / 2) = n * c * sqrt (L / (2 * n)).
Proof.
  intros Hn Hc. rewrite <- (sqrt_pow2 (n * c)), <- sqrt_mult_alt by nra. f_equal. field. lra.
Qed.
