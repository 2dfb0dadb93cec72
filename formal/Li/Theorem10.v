(** Theorem 10 where it is true, its special cases and its repair.

    The bounds for three or more tasks are shown for F_sr with M = 1 or r = inf. There the class has
    the one kernel k_1 + ... + k_M, and Corollary 1 needs both. *)
From MTL Require Export Li.MomentBound Li.MeanOfMax.

Lemma ln_3 T : 3 <= T -> 1 < ln T.
Proof.
  intros HT. pose proof (ln_pade 1 2 ltac:(lra)) as H1. pose proof (ln_pade 2 T ltac:(lra)) as H2.
  rewrite ln_1 in H1. enough (0.4 <= 2 * (T - 2) / (T + 2)) by lra.
  apply Rmult_le_reg_r with (T + 2); [lra | field_simplify; lra].
Qed.

Lemma count_cases n : 1 <= INR n -> n = 1%nat \/ n = 2%nat \/ 3 <= INR n.
Proof.
  intros Hn. destruct n as [| [| [| n]]]; auto; [simpl in Hn; lra |].
  right. right. rewrite !S_INR. pose proof (pos_INR n). lra.
Qed.

Lemma INR_2 : INR 2 = 2.
Proof. simpl. lra. Qed.

Section OneSumOfKernels.
  Variables (s r : exponent) (Rad : R) (T N M d : nat) (x : nat -> features).
  Hypotheses (HT : 1 <= INR T) (HN : 1 <= INR N) (HM : 1 <= INR M) (HR : 0 < Rad).
  Hypotheses (Hs : valid s) (Hr : valid r)
    (Hx : forall m, (m < M)%nat -> unit_diagonal T N d (x m)).
  Hypothesis Hone : INR M = 1 \/ r = Inf.

  Lemma kernel_factor : power (INR M) (ext_inv (dual r)) = INR M.
  Proof.
    destruct Hone as [-> | ->]; [apply power_of_1 |]. simpl. rewrite Rinv_1, power_1; lra.
  Qed.

  Lemma kernel_norm u : (forall m, 0 <= u m) -> norm (dual r) M u = Sum M u.
  Proof.
    intros Hu. destruct Hone as [->%(INR_eq _ 1) | ->]; [| now apply norm_1].
    rewrite norm_single by auto using dual_valid. simpl. ring.
  Qed.

  (** The root of task t's form, scaled to a second moment of at most 1. *)
  Let X t e := sqrt (mean M (fun m => / INR N * form N d (x m t) e)).

  Lemma scaled_form_moment m t n : (m < M)%nat -> (t < T)%nat ->
    coins N (fun e => (/ INR N * form N d (x m t) e) ^ n) <= gaussian n.
  Proof.
    intros Hm Ht. pose proof (inv_nonneg (INR N) ltac:(lra)) as Hinv.
    erewrite E_ext by (intros; apply Rpow_mult_distr). rewrite (E_scal (coins_expect N)).
    eapply Rle_trans; [apply Rmult_le_compat_l; [now apply pow_le | apply khintchine] |].
    assert (Htrace : (/ INR N * trace N d (x m t)) ^ n <= 1 ^ n).
    { apply pow_incr. split; auto. rewrite <- (Rinv_l (INR N)) by lra.
      apply Rmult_le_compat_l; [assumption | apply (trace_le T); auto]. }
    rewrite Rpow_mult_distr, pow1 in Htrace. pose proof (gaussian_gt_0 n). nra.
  Qed.

  Lemma roots_subgaussian t : (t < T)%nat -> subgaussian (coins N) (X t).
  Proof.
    intros Ht. split; [intros; apply sqrt_pos |]. intros n. pose proof (coins_expect N) as H.
    pose proof (inv_nonneg (INR N) ltac:(lra)).
    apply Rle_trans with (coins N (fun e => mean M (fun m => (/ INR N * form N d (x m t) e) ^ n))).
    - apply H. intros e. unfold X. rewrite pow_mult, pow2_sqrt by auto using mean_pos.
      apply (jensen_whole (mean_expect M HM)). auto.
    - rewrite (E_mean H). apply mean_le; auto using scaled_form_moment.
  Qed.

  (** For every s, through the largest of the tasks' roots. *)
  Lemma bound_by_maximum : 3 <= INR T ->
    has_radicand T N (F_sr s r Rad T M d x)
      (Rad * power (INR T) (2 * ext_inv (dual s)) * (2 * ln (INR T) * INR M)).
  Proof.
    intros H3. pose proof (ln_3 _ H3). pose proof (signs_expect T N) as Hsigns.
    unfold has_radicand. rewrite <- rescale by (auto; nra).
    eapply Rle_trans; [now apply erc_le_mean |]. apply Rmult_le_compat_l; [now apply scale_pos |].
    apply Rle_trans with (signs T N (fun e =>
      sqrt (INR M * INR N) * (power (INR T) (ext_inv (dual s)) * Max T (fun t => X t (e t))))).
    - apply Hsigns. intros e.
      eapply Rle_trans; [| apply Rmult_le_compat_l, norm_le_Max; auto using dual_valid].
      rewrite <- norm_scal by (unfold X; auto using dual_valid). right. f_equal. extensionality t.
      unfold X, mean. rewrite <- sqrt_mult_alt, kernel_norm, Sum_scal by auto. f_equal. field. lra.
    - rewrite !(E_scal Hsigns), (Rmult_assoc (2 * _)), (sqrt_mult (2 * _)) by (auto; lra).
      pose proof (mean_of_max (coins_expect N) (fun _ => true) X T H3 roots_subgaussian) as Hmax.
      apply (Rmult_le_compat_l (sqrt (INR M * INR N) * power (INR T) (ext_inv (dual s)))) in Hmax;
        auto.
      unfold signs. lra.
  Qed.

  (** For a finite s*, through the moment of that order, or the second if s* < 2. *)
  Lemma bound_by_moment p : dual s = Fin p ->
    has_radicand T N (F_sr s r Rad T M d x) (p * Rad * power (INR T) (2 * / p) * INR M).
  Proof.
    intros Hp. pose proof (dual_valid s Hs) as Hvalid. rewrite Hp in Hvalid. simpl in Hvalid.
    pose proof (ext_inv_le 1 _ Rlt_0_1 (dual_valid r Hr)). destruct (Rle_dec p 2).
    - pose proof (inv_le p 2 ltac:(lra)).
      apply larger_radicand with (Rad * power (INR T) (2 * / p) * INR M); auto.
      + apply second_moment_bound; auto; rewrite ?Hp; simpl; lra.
      + apply Rmult_le_compat_r, Rmult_le_compat_r; auto. nra.
    - pose proof (inv_le 2 p ltac:(lra)). rewrite <- (power_1 (INR M)) by lra.
      apply tau_bound; auto; rewrite ?Hp; simpl; lra.
  Qed.

  Theorem three_or_more_tasks : 3 <= INR T ->
    has_radicand T N (F_sr s r Rad T M d x)
      (ext_min (dual s) (2 * ln (INR T)) * Rad * power (INR T) (2 * ext_inv (dual s)) * INR M).
  Proof.
    intros H3. destruct (ext_le_total (dual s) (Fin (2 * ln (INR T)))) as [Hsmall | Hlarge].
    - destruct (dual s) as [p |] eqn:Hp; [| easy].
      rewrite ext_min_left by assumption. now apply bound_by_moment.
    - rewrite ext_min_right by assumption. from_radicand bound_by_maximum. lra.
  Qed.
End OneSumOfKernels.

Lemma second_moment_s s Rad T N d x a :
  1 <= INR T -> 1 <= INR N -> 0 < Rad -> valid s -> unit_diagonal T N d x ->
  2 * ext_inv (dual s) <= a -> 1 <= a -> has_radicand T N (F_s s Rad T d x) (Rad * power (INR T) a).
Proof.
  intros. apply as_one_kernel. rewrite <- (Rmult_1_r (Rad * _)).
  apply (second_moment_bound _ _ _ _ _ 1); auto.
Qed.

(** * The repair *)

Theorem mtlbounds_li_theorem10_case1_holds : mtlbounds_li_theorem10_case1.
Proof.
  intros T N Rad s d x rho tau HT HN HR Hs H3 Hx. apply as_one_kernel.
  from_radicand three_or_more_tasks. simpl. unfold tau, rho. lra.
Qed.

Theorem mtlbounds_li_theorem10_case2_holds : mtlbounds_li_theorem10_case2.
Proof.
  intros T N Rad s d x rho tau HT HN HR Hs _ H2 Hx. pose proof (dual_valid s Hs) as Hp.
  pose (a := Rmax (2 * ext_inv (dual s)) 1).
  from_radicand (second_moment_s s Rad T N d x a); [apply Rmax_l | apply Rmax_r |].
  apply Rmult_le_compat_l; [lra |]. destruct (count_cases T HT) as [-> | [-> | H3]]; [| | lra].
  - rewrite power_of_INR_1. apply Rmax_l.
  - unfold a. apply (Rmax_case _ 1); [| rewrite power_1 by lra; apply Rmax_l].
    assert (1 <= tau)
      by (apply ext_min_above; auto; unfold rho; rewrite INR_2; pose proof ln_2; lra).
    eapply Rle_trans; [| apply Rmax_r]. pose proof (power_pos (INR 2) (2 * ext_inv (dual s))). nra.
Qed.

(** * The printed theorem *)

(** On this range of two tasks, the maximum in the repair is its second argument. *)
Lemma two_tasks p : let rho := 2 * ln 2 in
  1 <= p <= rho / ln (2 / rho) -> 2 <= Rmin p rho * power 2 (2 * / p).
Proof.
  intros rho Hp. assert (Hrho : 1 < rho < 2) by (unfold rho; pose proof ln_2; lra).
  unfold Rmin. destruct Rle_dec.
  - pose proof (inv_le p 2 ltac:(lra)).
    pose proof (power_le_exponent 2 1 (2 * / p) ltac:(lra) ltac:(lra)) as K.
    rewrite power_1 in K; nra.
  - assert (Hratio : 1 < 2 / rho) by (apply Rmult_lt_reg_r with rho; [lra | field_simplify; lra]).
    assert (Hln : 0 < ln (2 / rho)) by (rewrite <- ln_1; apply ln_increasing; lra).
    replace 2 with (rho * exp (ln (2 / rho))) at 1 by (rewrite exp_ln by lra; field; lra).
    apply Rmult_le_compat_l; [lra |]. rewrite power_Rpower by lra. apply exp_le.
    replace (ln (2 / rho)) with (rho * / (rho / ln (2 / rho))) at 1 by (field; lra).
    pose proof (inv_le p (rho / ln (2 / rho)) ltac:(lra)).
    apply Rle_trans with (rho * / p); [nra | unfold rho; lra].
Qed.

Theorem li2014_theorem10_holds : li2014_theorem10.
Proof.
  intros T N Rad s d x rho tau HT HN HR Hs Hrange Hfinite Hx. subst tau rho.
  pose proof (dual_valid s Hs) as Hp. destruct (count_cases T HT) as [-> | [-> | H3]].
  - (* One task: tau is s*. *)
    change (ln (INR 1)) with (ln 1) in *. rewrite ln_1, Rmult_0_r, tau_at_0 in * by assumption.
    destruct (dual s) as [p |] eqn:Hdual; [| easy]. apply as_one_kernel.
    from_radicand bound_by_moment.
    simpl. lra.
  - pose proof ln_2. rewrite tau_is_min by (rewrite ?INR_2; auto; lra).
    eapply larger_radicand; [assumption | assumption | |].
    { apply mtlbounds_li_theorem10_case2_holds; auto; rewrite INR_2; lra. }
    rewrite INR_2 in *. destruct Hrange as [| [| Hsmall]]; [lra | lra |].
    destruct (dual s) as [p |]; [simpl in * | easy]. rewrite Rmax_right by (apply two_tasks; lra).
    lra.
  - pose proof (ln_3 _ H3). rewrite tau_is_min by (auto; lra).
    now apply mtlbounds_li_theorem10_case1_holds.
Qed.

(** * Its special cases *)

Theorem li2014_theorem10_sinf_holds : li2014_theorem10_sinf.
Proof.
  intros T N Rad s d x HT HN HR Hs -> Hx.
  eapply Rle_trans; [apply (second_moment_s Inf Rad T N d x 2); simpl; auto; lra |].
  assert (0 < sqrt (INR N)) by (apply sqrt_lt_R0; lra).
  rewrite power_2, sqrt_mult, sqrt_square, sqrt_div by nra. right. field. lra.
Qed.

Theorem li2014_theorem10_rho_holds : li2014_theorem10_rho.
Proof.
  intros T N Rad s d x HT HN HR Hs [_ Hp] Hx.
  pose proof (dual_valid s Hs) as Hvalid. rewrite Hp in Hvalid. simpl in Hvalid.
  apply as_one_kernel. from_radicand bound_by_moment.
  replace (2 * / _) with (/ ln (INR T)) by (field; lra). rewrite power_inv_ln; simpl; lra.
Qed.

Theorem li2014_theorem10_s1_holds : li2014_theorem10_s1.
Proof.
  intros T N Rad s d x HT HN HR Hs -> Hmany Hx.
  assert (H3 : 3 <= INR T) by (destruct (count_cases T HT) as [-> | [-> | H3]]; simpl in *; lra).
  from_radicand mtlbounds_li_theorem10_case1_holds.
  rewrite dual_1. simpl. rewrite Rmult_0_r, power_0; lra.
Qed.
