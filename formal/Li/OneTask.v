(** Chapter 2: Theorem 6, and the ERC of one task with learned kernel weights. *)
From MTL Require Export Li.Corollary1.

Theorem li2014_theorem6_holds : li2014_theorem6.
Proof.
  intros p Squares N d x Hp _ ->. erewrite E_ext by (intros; now rewrite sqrt_power, power_power).
  replace (/ 2 * p) with (p / 2) by lra.
  replace (p * _) with (2 * (p / 2) * trace N d x) by (unfold trace, gram; lra).
  apply constant_2k. lra.
Qed.

Lemma one_task_erc r Rad N M d x : 1 <= INR N -> 1 <= INR M -> 0 < Rad -> valid r ->
  erc 1 N (F_equal_r r Rad 1 M d x) = erc 1 N (F_sr Inf r Rad 1 M d x).
Proof. intros. apply (li2014_theorem12_holds 1%nat N M Rad Inf); auto. Qed.

Theorem li2014_equation2_46_holds : li2014_equation2_46.
Proof.
  intros N M Rad traces r d x HN HM HR _ Hr _ Hfinite ->. rewrite one_task_erc by assumption.
  eapply Rle_trans; [apply erc_le_mean; auto |].
  destruct (dual r) as [q |] eqn:Hdual; [| easy]. pose proof (dual_Fin_ge_1 r q Hr Hdual) as Hq.
  replace (2 * sqrt Rad / INR N) with (scale 1 N Rad) by (unfold scale; simpl; field; lra).
  apply Rmult_le_compat_l; [apply scale_pos; auto |]. pose proof (signs_expect 1 N) as H.
  rewrite <- (Rmult_1_l (sqrt _)), <- (power_of_INR_1 (Rmax (ext_inv (dual Inf)) (/ (2 * q)))).
  apply (mean_of_norm H); auto using dual_valid; [lra |]. intros t Ht. replace t with 0%nat by lia.
  cbn [finite ext_scale]. rewrite power_mul, norm_power, <- Sum_scal by (auto; lra).
  erewrite E_ext by (intros; apply norm_power; lra). rewrite (E_Sum H). apply Sum_le. intros m _.
  rewrite (signs_marginal 1 N 0 (fun e => power (form N d (x m 0%nat) e) q)) by lia.
  rewrite <- power_mul by (try apply trace_pos; lra). apply constant_2k. lra.
Qed.

Lemma one_task_bound tau b r Rad N M d x :
  1 <= INR N -> 1 <= INR M -> 0 < Rad -> valid r ->
  (forall m, (m < M)%nat -> unit_diagonal 1 N d (x m)) ->
  1 <= tau -> ext_inv (dual r) <= b -> 2 / tau <= b ->
  erc 1 N (F_equal_r r Rad 1 M d x) <= 2 * sqrt (Rad / INR N) * sqrt (tau * power (INR M) b).
Proof.
  intros HN HM HR Hr Hx Htau Hrb Htb. rewrite one_task_erc by assumption.
  pose proof (inv_le 1 tau ltac:(lra)).
  eapply Rle_trans; [apply tau_bound with (tau := tau) (a := 2) (b := b); auto; simpl; lra |].
  assert (0 < sqrt (INR N)) by (apply sqrt_lt_R0; lra).
  rewrite power_of_INR_1, Rmult_1_r, sqrt_div, !sqrt_mult by (auto; nra). right. simpl. field. lra.
Qed.

Theorem mtlbounds_li_equation2_48_holds : mtlbounds_li_equation2_48.
Proof.
  intros N M Rad r d x HN HM HR Hr Hfinite Hx. destruct (dual r) as [q |] eqn:Hdual; [| easy].
  pose proof (dual_Fin_ge_1 r q Hr Hdual).
  apply one_task_bound; auto; rewrite ?Hdual; simpl; [lra | lra | right; field; lra].
Qed.

Theorem mtlbounds_li_equation2_49_holds : mtlbounds_li_equation2_49.
Proof.
  intros N M Rad r d x HN HM HR Hr [H2 Hq] Hx. pose proof (ln_le 2 (INR M)). pose proof ln_2.
  replace (2 * exp 1 * _) with (2 * ln (INR M) * power (INR M) (/ ln (INR M)))
    by (rewrite power_inv_ln; lra).
  apply one_task_bound; auto; [lra | apply ext_inv_le; auto; lra | right; field; lra].
Qed.

(** The printed forms lack a factor sqrt N, so they hold for one point. *)

Lemma one_point Rad : 2 * sqrt Rad / INR 1 = 2 * sqrt (Rad / INR 1).
Proof. simpl. unfold Rdiv. now rewrite Rinv_1, !Rmult_1_r. Qed.

Theorem li2014_equation2_48_holds : li2014_equation2_48.
Proof.
  intros N M Rad r d x HN HM HR Hr [->%(INR_eq _ 1) | ->] Hfinite Hx.
  - rewrite one_point. now apply mtlbounds_li_equation2_48_holds.
  - now rewrite dual_1 in Hfinite.
Qed.

Theorem li2014_equation2_49_holds : li2014_equation2_49.
Proof.
  intros N M Rad r d x HN HM HR Hr Hrange ->%(INR_eq _ 1) Hx.
  rewrite one_point. now apply mtlbounds_li_equation2_49_holds.
Qed.
