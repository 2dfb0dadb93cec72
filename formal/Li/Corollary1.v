(** Theorem 13, Corollary 1 where it is true, its special cases and its repairs. *)
From MTL Require Export Li.Theorem10.

Lemma dual_Fin_ge_1 s p : valid s -> dual s = Fin p -> 1 <= p.
Proof. intros Hs%dual_valid Hp. now rewrite Hp in Hs. Qed.

Section Kernels.
  Variables (s r : exponent) (Rad : R) (T N M d : nat) (x : nat -> features).
  Hypotheses (HT : 1 <= INR T) (HN : 1 <= INR N) (HM : 1 <= INR M) (HR : 0 < Rad).
  Hypotheses (Hs : valid s) (Hr : valid r)
    (Hx : forall m, (m < M)%nat -> unit_diagonal T N d (x m)).

  (** The moment of order s*. *)
  Lemma bound_at_dual p b : dual s = Fin p -> ext_inv (dual r) <= b -> 2 * / p <= b ->
    has_radicand T N (F_sr s r Rad T M d x) (p * Rad * power (INR T) (2 * / p) * power (INR M) b).
  Proof.
    intros Hp Hb1 Hb2. pose proof (dual_Fin_ge_1 s p Hs Hp).
    apply tau_bound; auto; rewrite ?Hp; simpl; lra.
  Qed.

  (** Two or more kernels pay for rounding the order ln (M T) up to a whole number. *)
  Lemma bound_for_large_dual : let L := ln (INR M * INR T) in
    2 <= INR M -> ext_le (Fin L) (dual r) ->
    has_radicand T N (F_sr s r Rad T M d x)
      (2 * L * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (/ L)).
  Proof.
    intros L H2 Hq. assert (HL : ln 2 + ln (INR T) <= L).
    { unfold L. rewrite ln_mult by lra. pose proof (ln_le 2 (INR M)). lra. }
    pose proof ln_2. pose proof (ln_nonneg _ HT).
    assert (Hcount : (2 <= M * T)%nat) by (apply (INR_le 2); rewrite mult_INR, INR_2; nra).
    destruct (good_moment _ Hcount) as (n & Hn). rewrite mult_INR in Hn. fold L in Hn.
    destruct Hn as [Horder Hgood]. assert (Hk : 1 <= INR (S n)) by (apply (le_INR 1); lia).
    pose proof (constant_whole n) as HC. set (k := INR (S n)) in *.
    pose proof (ext_inv_pos _ (dual_valid s Hs)). pose proof (inv_nonneg k ltac:(lra)) as Hinv.
    eapply larger_radicand; [assumption | assumption | |].
    - apply moment_bound_with with (k := k) (a := 2 * ext_inv (dual s) + / k) (b := / L);
        eauto; try lra; [apply ext_inv_le; [lra | assumption] | apply inv_le; lra].
    - assert (Hconstant : power (gaussian (S n)) (/ k) * power (INR T) (/ k) <= 2 * L).
      { rewrite !power_Rpower by (try apply gaussian_gt_0; lra). unfold Rpower.
        rewrite <- exp_plus, <- (exp_ln (2 * L)) by lra. apply exp_le.
        apply Rmult_le_reg_l with k; [lra | field_simplify; lra]. }
      rewrite power_add. apply Rlt_le in HR.
      apply (Rmult_le_compat_r (Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (/ L)))
        in Hconstant; auto. lra.
  Qed.
End Kernels.

Theorem li2014_theorem13_holds : li2014_theorem13.
Proof.
  intros T N M Rad s r d x HT HN HM HR Hs Hr Hfinite Hx.
  destruct (dual s) as [p |] eqn:Hp; [| easy].
  simpl. rewrite Rmult_1_l, (Rmult_comm Rad). apply bound_at_dual; auto using Rmax_l, Rmax_r.
Qed.

(** * The repairs *)

(** Every tau >= 1 gives a bound. That this one is the best is not part of the statement. *)
Theorem mtlbounds_li_corollary1_holds : mtlbounds_li_corollary1.
Proof.
  intros T N M Rad s r d x tau_1 tau_2 tau_3 tau HT HN HM HR Hs Hr Hx.
  assert (Htau : 1 <= tau) by (unfold tau; rewrite <- !Rmax_assoc; apply Rmax_l). clearbody tau.
  pose proof (dual_valid s Hs) as Hp. pose proof (dual_valid r Hr) as Hq.
  assert (Hdouble :
    valid (ext_scale 2 (dual r)) /\ ext_inv (dual r) = 2 * ext_inv (ext_scale 2 (dual r))).
  { destruct (dual r); simpl in *; split; auto; try field; lra. }
  destruct Hdouble as [H2q Hinv]. unfold Rdiv at 2 3. rewrite !inv_ext_min by (auto; lra).
  apply tau_bound; auto; rewrite ?Hinv; apply Rmult_le_compat_l; auto using Rmax_l, Rmax_r; lra.
Qed.

Lemma ln_of_sizes M T : 2 <= M * T -> 1 <= 2 * ln (M * T).
Proof. intros. pose proof (ln_le 2 (M * T)). pose proof ln_2. lra. Qed.

Theorem mtlbounds_li_corollary1_tau_holds : mtlbounds_li_corollary1_tau.
Proof.
  intros T N M Rad s r d x rho tau HT HN HM HR Hs Hr [Hq H2] _ Hx.
  pose proof (ln_of_sizes (INR M) (INR T) ltac:(nra)) as Hrho.
  subst tau rho. rewrite tau_is_min by assumption. cbn [finite ext_inv].
  destruct (ext_le_total (dual s) (Fin (2 * ln (INR M * INR T)))) as [Hsmall | Hlarge].
  - destruct (dual s) as [p |] eqn:Hp; [simpl in Hsmall | easy].
    rewrite ext_min_left by assumption. pose proof (dual_Fin_ge_1 s p Hs Hp).
    apply bound_at_dual; auto; [| lra]. replace (2 * / p) with (/ (p / 2)) by (field; lra).
    apply ext_inv_le; [lra |]. eapply ext_le_trans; [| apply Hq]. simpl. lra.
  - rewrite ext_min_right by assumption.
    replace (2 * / (2 * _)) with (/ ln (INR M * INR T)) by (field; lra).
    now apply bound_for_large_dual.
Qed.

(** * The printed corollary *)

(** The first branch is empty for fewer than three tasks. *)
Lemma first_branch_tasks r T :
  valid r -> 1 <= INR T -> ext_le (dual r) (Fin (ln (INR T))) -> 3 <= INR T.
Proof.
  intros Hr%dual_valid HT Hq. pose proof (ext_le_trans _ _ _ Hr Hq) as Hln. pose proof ln_2.
  destruct (count_cases T HT) as [-> | [-> | H3]]; [| rewrite INR_2 in Hln |]; simpl in Hln;
    rewrite ?ln_1 in Hln; lra.
Qed.

Theorem li2014_corollary1_case1_range1_holds : li2014_corollary1_case1_range1.
Proof.
  intros T N M Rad s r d x rho tau HT HN HM HR Hs Hr Hq [H2q Hsmall] _ Hx.
  pose proof (ln_3 _ (first_branch_tasks r T Hr HT Hq)).
  subst tau rho. rewrite tau_is_min by (auto; lra).
  destruct (dual s) as [p |] eqn:Hp; [| easy]. rewrite ext_min_left by assumption.
  apply bound_at_dual; auto; [lra |].
  destruct (dual r) as [q |] eqn:Hdual; [simpl in * | easy].
  pose proof (dual_Fin_ge_1 r q Hr Hdual). pose proof (inv_le (2 * q) p ltac:(lra)) as K.
  rewrite Rinv_mult in K. lra.
Qed.

Theorem li2014_corollary1_case1_range2_holds : li2014_corollary1_case1_range2.
Proof.
  intros T N M Rad s r d x rho tau HT HN HM HR Hs Hr Hq Hone _ Hx.
  pose proof (first_branch_tasks r T Hr HT Hq) as H3. pose proof (ln_3 _ H3).
  subst tau rho. rewrite tau_is_min, Rmult_1_l, kernel_factor by (auto; lra).
  now apply three_or_more_tasks.
Qed.

Theorem li2014_corollary1_case2_range1_holds : li2014_corollary1_case2_range1.
Proof.
  intros T N M Rad s r d x rho tau HT HN HM HR Hs Hr _ Hq [H2 Htau] Hfinite Hx.
  from_radicand mtlbounds_li_corollary1_tau_holds. fold rho tau.
  pose proof (dual_valid r Hr) as Hvalid. pose proof (ext_le_trans _ _ _ Hvalid Htau) as H1.
  destruct tau as [t |]; [simpl in * | easy]. pose proof (ext_inv_ge t _ Hvalid Htau).
  apply Rmult_le_compat_l; [apply Rmult_le_pos; auto; nra | apply power_le_exponent; lra].
Qed.

Theorem li2014_corollary1_case2_range2_holds : li2014_corollary1_case2_range2.
Proof.
  intros T N M Rad s r d x rho tau HT HN HM HR Hs Hr _ _ [HM1 Hrange] Hfinite Hx. subst tau rho.
  apply (INR_eq _ 1) in HM1 as ->.
  rewrite <- one_kernel_erc, power_of_INR_1, Rmult_1_r by assumption.
  change (INR 1) with 1 in *. rewrite Rmult_1_l in *. apply li2014_theorem10_holds; auto.
Qed.

(** * Its special cases *)

Theorem li2014_corollary1_branch1_rho_holds : li2014_corollary1_branch1_rho.
Proof.
  intros T N M Rad s r d x HT HN HM HR Hs Hr [Hq Hp] Hx. pose proof (dual_Fin_ge_1 s _ Hs Hp).
  pose proof (ext_inv_ge _ _ (dual_valid r Hr) Hq).
  assert (Hinv : 2 * / (2 * ln (INR T)) = / ln (INR T)) by (field; lra).
  eapply larger_radicand; [assumption | assumption | |].
  - apply bound_at_dual with (b := 1 * ext_inv (dual r)); eauto; lra.
  - rewrite Hinv, power_inv_ln; lra.
Qed.

Theorem li2014_corollary1_branch1_s1_holds : li2014_corollary1_branch1_s1.
Proof.
  intros T N M Rad s r d x HT HN HM HR Hs Hr [Hq ->] Hone Hx.
  pose proof (first_branch_tasks r T Hr HT Hq). from_radicand three_or_more_tasks.
  rewrite dual_1, Rmult_1_l, kernel_factor by assumption. simpl. rewrite Rmult_0_r, power_0; lra.
Qed.

Theorem li2014_corollary1_branch2_rho_holds : li2014_corollary1_branch2_rho.
Proof.
  intros T N M Rad s r d x HT HN HM HR Hs Hr (Hq & H2 & Hp) Hx. pose proof (ln_of_sizes _ _ H2).
  pose proof (power_inv_ln (INR M * INR T) ltac:(lra) ltac:(lra)) as He.
  rewrite power_mul in He by lra.
  set (L := ln _) in *. assert (Hinv : 2 * / (2 * L) = / L) by (field; lra).
  eapply larger_radicand; [assumption | assumption | |].
  - apply bound_at_dual with (b := / L); eauto; [apply ext_inv_le; auto |]; lra.
  - rewrite Hinv, <- He. lra.
Qed.

Theorem li2014_corollary1_branch2_s1_holds : li2014_corollary1_branch2_s1.
Proof.
  intros T N M Rad s r d x HT HN HM HR Hs Hr (Hq & H2 & ->) Hrange Hx.
  assert (Hcases : 2 <= INR M \/ M = 1%nat /\ 3 <= INR T).
  { destruct (count_cases M HM) as [-> | [-> | H3]]; [tauto | left; simpl; lra | left; lra]. }
  destruct Hcases as [Hseveral | [-> H3]].
  - from_radicand bound_for_large_dual.
    rewrite dual_1. simpl. unfold Rdiv. rewrite Rmult_0_r, Rmult_1_l, power_0; lra.
  - rewrite <- one_kernel_erc, power_of_INR_1, Rmult_1_r, Rmult_1_l by assumption.
    apply li2014_theorem10_s1_holds; auto. lra.
Qed.
