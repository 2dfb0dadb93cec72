(** The ERC from the moments of the forms: (3) and (4) of docs/proofs/moments.md. *)
From MTL Require Export Li.Suprema.

(** Every closed form has this shape. *)
Definition has_radicand T N F a := erc T N F <= 2 / (INR T * sqrt (INR N)) * sqrt a.

Lemma larger_radicand T N F a b :
  1 <= INR T -> 1 <= INR N -> has_radicand T N F a -> a <= b -> has_radicand T N F b.
Proof.
  intros HT HN Ha Hab. assert (0 < sqrt (INR N)) by (apply sqrt_lt_R0; lra).
  eapply Rle_trans; [apply Ha |].
  apply Rmult_le_compat_l; [left; apply Rdiv_lt_0_compat; nra | now apply sqrt_le_1_alt].
Qed.

(** Turns a goal about the ERC into a comparison with the radicand that a lemma gives. *)
Tactic Notation "from_radicand" uconstr(lemma) :=
  eapply larger_radicand; [assumption | assumption | eapply lemma; eauto 3 |].

Lemma rescale T N Rad a B : 1 <= INR T -> 1 <= INR N -> 0 < Rad -> 0 <= B ->
  scale T N Rad * (power (INR T) a * sqrt (B * INR N))
  = 2 / (INR T * sqrt (INR N)) * sqrt (Rad * power (INR T) (2 * a) * B).
Proof.
  intros HT HN HR%Rlt_le HB. replace (2 * a) with (a + a) by ring.
  rewrite power_add, (sqrt_mult B), (sqrt_mult _ B), (sqrt_mult Rad), sqrt_square by auto.
  assert (0 < sqrt (INR N)) by (apply sqrt_lt_R0; lra).
  unfold scale. rewrite <- (sqrt_sqrt (INR N)) at 1 by lra. field. lra.
Qed.

Lemma trace_le T N d x t : unit_diagonal T N d x -> (t < T)%nat -> trace N d (x t) <= INR N.
Proof. intros Hx Ht. rewrite <- (Rmult_1_r (INR N)), <- Sum_const. apply Sum_le. auto. Qed.

(** If each Y_t has an L^k norm of at most B, this bounds the mean of any norm of the roots. *)
Lemma mean_of_norm {A E} (H : @expect A E) p k T Y B :
  valid p -> 1 <= 2 * k -> 1 <= INR T ->
  (forall t, (t < T)%nat -> E (fun a => power (Y a t) k) <= power B k) ->
  E (fun a => norm p T (fun t => sqrt (Y a t)))
  <= power (INR T) (Rmax (ext_inv p) (/ (2 * k))) * sqrt B.
Proof.
  intros Hp Hk HT HY. pose proof (ratio_in_unit 1 (2 * k) ltac:(lra)).
  eapply Rle_trans; [apply (E_le H); intros a; apply (norm_le_power_mean p (2 * k)); auto; lra |].
  rewrite (E_scal H). apply Rmult_le_compat_l; auto.
  eapply Rle_trans; [apply (jensen H); [lra | auto using mean_pos] |].
  rewrite (sqrt_power B). replace (/ 2) with (k * / (2 * k)) by (field; lra).
  rewrite <- power_power.
  apply power_le; [lra |]. rewrite (E_mean H). apply mean_le; [assumption |]. intros t Ht.
  eapply Rle_trans; [| apply (HY t Ht)].
  right. apply E_ext. intros. rewrite sqrt_power, power_power. f_equal. field.
Qed.

Lemma erc_le_mean s r Rad T N M d x :
  1 <= INR T -> 1 <= INR N -> 0 < Rad -> valid s -> valid r ->
  erc T N (F_sr s r Rad T M d x) <= scale T N Rad *
    signs T N (fun e =>
      norm (dual s) T (fun t => sqrt (norm (dual r) M (fun m => form N d (x m t) (e t))))).
Proof.
  intros. rewrite erc_as_mean by assumption. apply Rmult_le_compat_l; [now apply scale_pos |].
  apply signs_expect. intros e. apply best_le; auto using dual_length_le.
Qed.

Section Moments.
  Variables (s r : exponent) (Rad : R) (T N M d : nat) (x : nat -> features).
  Hypotheses (HT : 1 <= INR T) (HN : 1 <= INR N) (HM : 1 <= INR M) (HR : 0 < Rad).
  Hypotheses (Hs : valid s) (Hr : valid r)
    (Hx : forall m, (m < M)%nat -> unit_diagonal T N d (x m)).

  Lemma task_moment k C t : 0 < k -> khintchine_constant k C -> (t < T)%nat ->
    coins N (fun e => power (norm (dual r) M (fun m => form N d (x m t) e)) k)
    <= power (power (INR M) (Rmax (ext_inv (dual r)) (/ k)) * C * INR N) k.
  Proof.
    intros Hk [HC Hmoment] Ht. pose proof (coins_expect N) as H. set (factor := power (INR M) _).
    assert (0 <= factor) by apply power_pos.
    apply Rle_trans
      with (coins N (fun e => power factor k * mean M (fun m => power (form N d (x m t) e) k))).
    - apply H. intros e. eapply Rle_trans.
      + apply power_le; [lra |]. apply (norm_le_power_mean (dual r) k); auto using dual_valid.
      + unfold power_mean. rewrite power_mul, (power_cancel (mean _ _)); auto using mean_pos.
        * apply Rle_refl.
        * field. lra.
    - rewrite (E_scal H), (E_mean H), Rmult_assoc, power_mul by auto.
      apply Rmult_le_compat_l; auto. apply mean_le; [assumption |]. intros m Hm.
      eapply Rle_trans; [apply Hmoment |]. apply power_le; [lra |].
      apply Rmult_le_compat_l; [assumption | apply (trace_le T); auto].
  Qed.

  Theorem moment_bound k C : 1 <= 2 * k -> khintchine_constant k C ->
    has_radicand T N (F_sr s r Rad T M d x)
      (Rad * power (INR T) (2 * Rmax (ext_inv (dual s)) (/ (2 * k)))
           * (power (INR M) (Rmax (ext_inv (dual r)) (/ k)) * C)).
  Proof.
    intros Hk HC. pose proof (proj1 HC). unfold has_radicand. rewrite <- rescale by auto.
    eapply Rle_trans; [now apply erc_le_mean |]. apply Rmult_le_compat_l; [now apply scale_pos |].
    apply (mean_of_norm (signs_expect T N)); auto using dual_valid. intros t Ht.
    rewrite (signs_marginal T N t
      (fun e => power (norm (dual r) M (fun m => form N d (x m t) e)) k) Ht).
    apply task_moment; auto. lra.
  Qed.

  (** The same, with any exponents a and b that are large enough. *)
  Corollary moment_bound_with k C a b : 1 <= 2 * k -> khintchine_constant k C ->
    2 * ext_inv (dual s) <= a -> / k <= a -> ext_inv (dual r) <= b -> / k <= b ->
    has_radicand T N (F_sr s r Rad T M d x) (C * Rad * power (INR T) a * power (INR M) b).
  Proof.
    intros Hk HC Hsa Hka Hrb Hkb. pose proof (proj1 HC). from_radicand (moment_bound k C).
    replace (C * Rad * _ * _) with (Rad * power (INR T) a * (power (INR M) b * C)) by ring.
    apply Rlt_le in HR. apply Rmult_le_compat; auto.
    - apply Rmult_le_compat_l, power_le_exponent; auto.
      rewrite Rinv_mult. apply Rmax_case; lra.
    - apply Rmult_le_compat_r, power_le_exponent; auto. now apply Rmax_lub.
  Qed.

  (** With Li's constant tau = 2k. *)
  Corollary tau_bound tau a b : 1 <= tau ->
    2 * ext_inv (dual s) <= a -> 2 / tau <= a -> ext_inv (dual r) <= b -> 2 / tau <= b ->
    has_radicand T N (F_sr s r Rad T M d x) (tau * Rad * power (INR T) a * power (INR M) b).
  Proof.
    intros. assert (/ (tau / 2) = 2 / tau) by (field; lra).
    apply (moment_bound_with (tau / 2)); try lra.
    replace tau with (2 * (tau / 2)) at 2 by lra. apply constant_2k. lra.
  Qed.

  (** The second moment has the constant 1. *)
  Corollary second_moment_bound a : 2 * ext_inv (dual s) <= a -> 1 <= a ->
    has_radicand T N (F_sr s r Rad T M d x) (Rad * power (INR T) a * INR M).
  Proof.
    intros. pose proof (ext_inv_le 1 _ Rlt_0_1 (dual_valid r Hr)).
    replace (Rad * _ * _) with (1 * Rad * power (INR T) a * power (INR M) 1)
      by (rewrite power_1; lra).
    apply (moment_bound_with 1); auto using constant_1; lra.
  Qed.
End Moments.

(** F_s is F_sr with one kernel, so every bound carries over. *)
Lemma as_one_kernel s Rad T N d x a :
  has_radicand T N (F_sr s Inf Rad T 1 d (fun _ => x)) a -> has_radicand T N (F_s s Rad T d x) a.
Proof. unfold has_radicand. now rewrite (one_kernel_erc Inf (fun _ => x)). Qed.

Lemma one_le_INR_1 : 1 <= INR 1.
Proof. apply Rle_refl. Qed.
Lemma valid_Inf : valid Inf.
Proof. exact I. Qed.
#[export] Hint Resolve one_le_INR_1 valid_Inf : core.

Lemma power_of_INR_1 a : power (INR 1) a = 1.
Proof. apply power_of_1. Qed.
