(** The suprema in the ERC: Lemma 2, the repair of Lemma 3, and Theorems 8 and 11. *)
From MTL Require Export Li.Hoelder Li.Khintchine Li.Classes.

Lemma sup_is_lub (A : R -> Prop) a b : A a -> (forall v, A v -> v <= b) -> is_lub A (sup A).
Proof.
  intros Ha Hb. unfold sup. destruct (Lub.Lub_Rbar_correct A) as [Hupper Hleast].
  pose proof (Hleast (Rbar.Finite b) Hb). pose proof (Hupper a Ha).
  destruct (Lub.Lub_Rbar A); try easy.
  split; [exact Hupper | intros c; apply (Hleast (Rbar.Finite c))].
Qed.

Lemma le_of_cauchy_schwarz c A B l Rad :
  0 <= Rad -> 0 <= l -> 0 <= B -> c * c <= A * B -> A <= l * l * Rad ->
  c <= sqrt Rad * (l * sqrt B).
Proof.
  intros. apply le_of_squares; auto.
  replace (_ * (sqrt Rad * _)) with (l * l * (sqrt Rad * sqrt Rad) * (sqrt B * sqrt B)) by ring.
  rewrite !sqrt_sqrt by assumption. nra.
Qed.

Definition scale T N Rad := 2 * sqrt Rad / (INR T * INR N).

Lemma scale_gt_0 T N Rad : 1 <= INR T -> 1 <= INR N -> 0 < Rad -> 0 < scale T N Rad.
Proof. intros HT HN HR%sqrt_lt_R0. apply Rdiv_lt_0_compat; nra. Qed.

Lemma scale_pos T N Rad : 1 <= INR T -> 1 <= INR N -> 0 < Rad -> 0 <= scale T N Rad.
Proof. left. now apply scale_gt_0. Qed.

(** The form of task t under the kernel weights theta, and the dual norm of the roots. *)
Definition weighted N M d (x : nat -> features) theta (e : nat -> nat -> bool) t :=
  Sum M (fun m => theta m * form N d (x m t) (e t)).
Definition dual_length s T N M d x theta e :=
  norm (dual s) T (fun t => sqrt (weighted N M d x theta e t)).
Definition best s r T N M d x e :=
  sup (fun v => exists theta, ball r M theta /\ v = dual_length s T N M d x theta e).

Section FixedSigns.
  Variables (s r : exponent) (Rad : R) (T N M d : nat) (x : nat -> features)
    (e : nat -> nat -> bool).
  Hypotheses (HT : 1 <= INR T) (HN : 1 <= INR N) (HR : 0 < Rad) (Hs : valid s) (Hr : valid r).

  Let direction t m := signed_sum N (x m t) (e t).

  Lemma correlation_of_weights theta w f : combined M d x theta w f ->
    correlation T N e f = 2 / (INR T * INR N) *
      Sum T (fun t => Sum M (fun m => sqrt (theta m) * dot d (w t m) (direction t m))).
  Proof.
    intros Hf. unfold correlation. f_equal. apply Sum_ext. intros t _.
    erewrite Sum_ext by (intros i _; rewrite (Hf t i); symmetry; apply Sum_scal). rewrite Sum_swap.
    apply Sum_ext. intros m _. unfold direction. rewrite dot_signed_sum, <- Sum_scal.
    apply Sum_ext. intros. ring.
  Qed.

  (** Cauchy and Schwarz within each task, and then Hoelder across the tasks. *)
  Lemma correlation_le f : F_sr s r Rad T M d x f ->
    exists theta, ball r M theta /\
      correlation T N e f <= scale T N Rad * dual_length s T N M d x theta e.
  Proof.
    intros (l & theta & w & Hl & Htheta & Hf & Hw). exists theta. split; [assumption |].
    destruct Htheta as [Htheta _]. rewrite (correlation_of_weights theta w f Hf).
    replace (scale T N Rad) with (2 / (INR T * INR N) * sqrt Rad) by (unfold scale; field; lra).
    rewrite Rmult_assoc. apply Rmult_le_compat_l; [left; apply Rdiv_lt_0_compat; nra |].
    eapply Rle_trans; [| apply Rmult_le_compat_l; [auto | apply (hoelder s T l); auto]].
    rewrite <- Sum_scal. apply Sum_le. intros t Ht.
    apply le_of_cauchy_schwarz with (squared_length M d (w t));
      [lra | apply Hl | apply Sum_pos; auto | | auto].
    apply Sum_cauchy_schwarz; auto. intros m.
    pose proof (dot_cauchy_schwarz d (w t m) (direction t m)) as K.
    apply (Rmult_le_compat_l _ _ _ (Htheta m)) in K. rewrite <- (sqrt_sqrt _ (Htheta m)) in K at 1.
    rewrite form_as_length. fold (direction t m). lra.
  Qed.

  (** Both are equalities when each w_t points along its signed sum. *)
  Lemma correlation_attained theta : ball r M theta ->
    exists f, F_sr s r Rad T M d x f /\
      correlation T N e f = scale T N Rad * dual_length s T N M d x theta e.
  Proof.
    intros Hball. pose proof (proj1 Hball) as Htheta. unfold dual_length.
    set (u := fun t => sqrt (weighted N M d x theta e t)).
    assert (Hu : forall t, 0 <= u t) by (unfold u; auto).
    destruct (hoelder_attained s T u Hs Hu) as (l & Hl & <-).
    pose (length t := l t * sqrt Rad / u t).
    pose (w t m j := length t * sqrt (theta m) * direction t m j).
    assert (Hproduct : forall t c,
      Sum M (fun m => c * sqrt (theta m) * dot d (w t m) (direction t m))
      = c * length t * (u t * u t)).
    { intros t c. unfold u. rewrite sqrt_sqrt by (apply Sum_pos; auto). unfold weighted.
      rewrite <- Sum_scal. apply Sum_ext. intros m _. unfold w. rewrite dot_scal, form_as_length.
      rewrite <- (sqrt_sqrt _ (Htheta m)) at 3. unfold direction. ring. }
    exists (fun t i => Sum M (fun m => sqrt (theta m) * dot d (w t m) (x m t i))). split.
    - exists l, theta, w. repeat (split; [easy |]). intros t _.
      replace (squared_length M d (w t)) with (length t * length t * (u t * u t)).
      + destruct (Hu t) as [Hpos | <-]; [right | rewrite !Rmult_0_r; nra].
        rewrite <- (sqrt_sqrt Rad) by lra. unfold length. field. lra.
      + rewrite <- Hproduct. apply Sum_ext. intros m _. unfold w at 2.
        now rewrite dot_scal, dot_comm.
    - rewrite (correlation_of_weights theta w) by easy.
      rewrite (Sum_ext _ _ (fun t => sqrt Rad * (l t * u t))).
      + rewrite Sum_scal. unfold scale. field. lra.
      + intros t _. transitivity (1 * length t * (u t * u t)).
        * rewrite <- Hproduct. apply Sum_ext. intros. ring.
        * unfold length. destruct (Hu t) as [Hpos | <-]; [field; lra | ring].
  Qed.

  (** Letting each task choose its own kernel weights can only gain. *)
  Lemma dual_length_le theta : ball r M theta ->
    dual_length s T N M d x theta e
    <= norm (dual s) T (fun t => sqrt (norm (dual r) M (fun m => form N d (x m t) (e t)))).
  Proof.
    intros Hball. apply norm_le; [now apply dual_valid |]. intros t _.
    apply sqrt_le_1_alt, hoelder; auto.
  Qed.

  Lemma best_is_lub :
    is_lub (fun v => exists theta, ball r M theta /\ v = dual_length s T N M d x theta e)
      (best s r T N M d x e).
  Proof.
    eapply sup_is_lub.
    - exists (fun _ => 0). split; [apply ball_0 | reflexivity].
    - intros v (theta & Hball & ->). now apply dual_length_le.
  Qed.

  Lemma best_ge theta : ball r M theta -> dual_length s T N M d x theta e <= best s r T N M d x e.
  Proof. intros. apply best_is_lub. eauto. Qed.

  Lemma best_le B :
    (forall theta, ball r M theta -> dual_length s T N M d x theta e <= B) ->
    best s r T N M d x e <= B.
  Proof. intros HB. apply best_is_lub. intros v (theta & Hball & ->). auto. Qed.

  Lemma sup_of_correlations :
    sup (fun v => exists f, F_sr s r Rad T M d x f /\ v = correlation T N e f)
    = scale T N Rad * best s r T N M d x e.
  Proof.
    set (values := fun v => exists f, _ /\ v = correlation T N e f).
    pose proof (scale_gt_0 T N Rad HT HN HR) as Hscale.
    assert (Hupper : forall v, values v -> v <= scale T N Rad * best s r T N M d x e).
    { intros v (f & Hf & ->).
      destruct (correlation_le f Hf) as (theta & Hball%best_ge & Hle). nra. }
    assert (Hvalue :
      forall theta, ball r M theta -> values (scale T N Rad * dual_length s T N M d x theta e)).
    { intros theta (f & Hf & <-)%correlation_attained. now exists f. }
    destruct (sup_is_lub values _ _ (Hvalue _ (ball_0 r M)) Hupper) as [Hsup Hleast].
    apply Rle_antisym; [now apply Hleast |].
    replace (sup values) with (scale T N Rad * (sup values / scale T N Rad)) by (field; lra).
    apply Rmult_le_compat_l; [lra |]. apply best_le. intros theta Hball%Hvalue%Hsup.
    apply Rmult_le_reg_l with (scale T N Rad); [assumption | field_simplify; lra].
  Qed.
End FixedSigns.

Theorem erc_as_mean s r Rad T N M d x :
  1 <= INR T -> 1 <= INR N -> 0 < Rad -> valid s -> valid r ->
  erc T N (F_sr s r Rad T M d x) = scale T N Rad * signs T N (best s r T N M d x).
Proof.
  intros. rewrite <- (E_scal (signs_expect T N)). unfold erc. apply E_ext. intros.
  now apply sup_of_correlations.
Qed.

Theorem mtlbounds_li_lemma3_holds : mtlbounds_li_lemma3.
Proof.
  intros T N M Rad s r d x HT HN _ HR Hs Hr. exists (best s r T N M d x). split.
  - intros e. now apply best_is_lub.
  - now apply erc_as_mean.
Qed.

(** With one kernel the best weight is 1. *)
Theorem li2014_lemma2_holds : li2014_lemma2.
Proof.
  intros T N Rad s d x HT HN HR Hs. rewrite (one_kernel_erc Inf (fun _ => x)), erc_as_mean by easy.
  f_equal. apply E_ext. intros e. apply Rle_antisym.
  - apply best_le; try easy. intros theta Hball.
    eapply Rle_trans; [now apply (dual_length_le s Inf) |]. right. f_equal. extensionality t.
    rewrite norm_single by (simpl; auto; lra). reflexivity.
  - eapply Rle_trans; [| apply (best_ge s Inf); [easy .. | apply ball_1]].
    right. unfold dual_length, weighted. f_equal. extensionality t. simpl. f_equal. ring.
Qed.

Theorem li2014_theorem11_holds : li2014_theorem11.
Proof.
  intros T N M Rad s r d x HT HN _ HR Hs Hr a Hsa. pose proof (ext_le_trans _ _ _ Hs Hsa) as Ha.
  rewrite !erc_as_mean by assumption. apply Rmult_le_compat_l; [now apply scale_pos |].
  apply signs_expect. intros e. apply best_le; auto. intros theta Hball.
  apply Rle_trans with (dual_length a T N M d x theta e);
    [now apply dual_norm_monotone | now apply best_ge].
Qed.

Theorem li2014_theorem8_holds : li2014_theorem8.
Proof.
  intros T N Rad s d x HT HN HR Hs a Hsa. rewrite !(one_kernel_erc Inf (fun _ => x)) by easy.
  apply li2014_theorem11_holds; simpl; auto. lra.
Qed.
